/* What carries out each command. All of them return the exit status. */
#pragma once

#include "cli/plan.h"
#include "cli/session.h"

/* Unless it is a start, the session exists, and the plan was made with its configuration. */
typedef int runner(struct plan plan, struct session *session);
/* For a command that the table's checks suffice for, or that no script has. */
typedef int verb_function(const struct arguments *arguments, struct session *session);

extern const struct handler {
	planner *plan;
	runner *run;
	verb_function *direct;
} handlers[VERBS];

runner run_start, run_unrecorded, run_screenshot, run_wait, run_input, run_mouse, run_release,
    run_clipboard, run_put, run_get, run_with;
runner run_a11y, run_any_wait, run_any_mouse, run_fill, run_choose, run_check, run_menu;
verb_function verb_doctor, verb_serve, verb_run, verb_status, verb_list, verb_log, verb_audit,
    verb_stop, verb_prune, verb_exec;
verb_function verb_verify, verb_report, verb_export, verb_curate;
verb_function verb_act, verb_mcp, verb_pause, verb_resume, verb_approve, verb_deny, verb_watch;
verb_function verb_takeover, verb_handback;

/* Starts a keeper that outlives us. Returns once it is ready (0), or has failed (its status). */
int start_detached(
    struct session *session, const struct configuration *configuration, struct command *command);
/* Ends whatever runs. timeout is NULL for the profile's. Returns whether force was needed. */
bool stop_session(struct session *session, const char *timeout);
/* guest-exec, for a program; or, with no words, for a guest that is waiting for its stdio. */
struct command guest_exec_command(
    const struct session *session, struct list options, struct list program);

/* operator-verbs.c: tells any input that is under way that the controls now forbid it, and waits.
 */
void interrupt_input(const struct session *session);
/* operator-verbs.c: lets go of every key and button, as an action of the operator's. */
void release_input(struct session *session);

/* kept.c: says so on standard error, if failed runs have left many sessions. */
void mention_many_kept(void);

/* bag-verbs.c: the path of the record that the one operand names, or else of the session. */
const char *chosen_record(const struct arguments *arguments, const struct session *session);
