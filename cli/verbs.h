/* The commands. Each gets its parsed arguments, and returns the exit status. */
#pragma once

#include "cli/session.h"
#include "lib/base/options.h"
#include "lib/base/process.h"

typedef int verb_function(const struct arguments *arguments, struct session *session);

verb_function verb_start, verb_serve, verb_stop;
verb_function verb_status, verb_list, verb_log, verb_audit, verb_verify;
verb_function verb_windows, verb_wait, verb_key, verb_type, verb_mouse, verb_window,
    verb_screenshot;
verb_function verb_run, verb_exec, verb_with, verb_put, verb_get;
verb_function verb_release, verb_a11y, verb_clipboard;
verb_function verb_pause, verb_resume, verb_approve, verb_deny, verb_watch, verb_act, verb_mcp;
verb_function verb_doctor, verb_prune, verb_report, verb_export, verb_curate;

/* Starts a keeper that outlives us. Returns once it is ready (0), or has failed (its status). */
int start_detached(
    struct session *session, const struct configuration *configuration, struct command *command);
/* Ends whatever runs. timeout is NULL for the profile's. Returns whether force was needed. */
bool stop_session(struct session *session, const char *timeout);
/* guest-exec, for a program; or, with no words, for a guest that is waiting for its stdio. */
struct command guest_exec_command(
    const struct session *session, struct list options, struct list program);

/* kept.c: says so on standard error, if failed runs have left many sessions. */
void mention_many_kept(void);

/* bag-verbs.c: the path of the record that the one operand names, or else of the session. */
const char *chosen_record(const struct arguments *arguments, const struct session *session);
