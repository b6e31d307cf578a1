/* Running a plan: recordctl, with the plan's tool in the session's namespaces. */
#pragma once

#include "cli/verbs.h"
#include "lib/base/resident.h"

struct action {
	struct plan plan;
	struct session *session;
	struct list recorder; /* further options for recordctl */
};

/* What a step came to. */
struct reply {
	int status;
	cJSON *said;
	const char *warnings; /* its standard error; NULL to word the error afresh */
};

/* A step that has been started. */
struct running {
	const char *name;
	struct child child;
	int signals, output, errors;
};

/* Meets the plan's needs. */
struct action action_begin(struct plan plan, struct session *session);
/* To guest-init. If the session has gone, the line just closes, and an action fails as any would.
 */
int action_open_idle_line(const struct session *session);
/* Starts a program in the session's namespaces, and gives the tool a socket to it as option. */
void action_add_helper(struct action *action, const char *option, struct list words);
/* If the profile asks for it, raises the target as an action of its own. */
void action_raise_first(const struct action *action, bool sends_input);
/* Under recordctl with the words in how, or unrecorded for NULL. */
_Noreturn void action_become(const struct action *action, const char *const *how);
/* The same as a child, for when another step may follow. */
struct reply action_run(const struct action *action, const char *const *how);
/* The same in two steps. Signals that come between them are passed on afterwards. */
struct running action_start(const struct action *action, const char *const *how);
struct reply action_finish(struct running running);
/* Has the sender check everything and send nothing. Returns what it said. */
cJSON *action_try(const struct action *action);

/* approval.c: whether it will wait for a person; and the same action, with a picture for them. */
bool action_needs_approval(const struct action *action);
struct action action_with_approval(const struct action *action);

/* For recordctl input: what lets go of the keys of a sender that is killed. */
#define UNDO_WORDS "--undo", "release", "--undo", "--strays"

/* A recorder that stays, with its tool: see command-resident(8). rehearsed is NULL, or the options
 * of a capture that is likely to come. */
struct resident action_start_recorder(
    struct session *session, bool of_pictures, const char *const *rehearsed);
/* What to tell it for one action. */
struct command action_resident_order(const struct action *action, const char *const *how);
/* As action_run(), but as the last action of that recorder, if it is there to take it. */
struct reply action_run_in(
    struct resident *recorder, const struct action *action, const char *const *how);
/* input-verbs.c: whether running that input's plan takes only the recorder and the sender. */
bool input_is_one_step(
    const struct arguments *arguments, const struct configuration *configuration);

/* display-verbs.c: for a command that prints bytes, sends its JSON elsewhere. */
void divert_result(struct plan *plan);

/* Prints it as the step would have, and exits with its status. */
_Noreturn void reply_finish(struct reply reply);
bool reply_is(struct reply reply, const char *error);

/* Adds the options that choose the window of an earlier result, or else its screen. */
void arguments_aim(struct arguments *arguments, const cJSON *result, bool whole_screen);
#define WINDOW_CHOICE "--window-kind", "--title", "--window", "--root", "--screen-number"

/* privacy.c: tells the tool what is sensitive, and gives it any accessibility client. */
void action_add_privacy(struct action *action);
/* privacy.c: gives it only that client. */
void action_add_tree(struct action *action);
/* privacy.c: gives the tool a sandboxed xocr, if the session has one. */
void action_add_reader(struct action *action);
/* privacy.c: why a way round the camera is not allowed; or NULL. */
cJSON *sensitive_refusal(
    const struct arguments *arguments, const struct configuration *configuration);
/* privacy.c: unless refusal is NULL, logs it under that name and dies. */
void refuse_logged(const struct session *session, const char *name, const cJSON *refusal);

/* picture-verbs.c: recordctl's words for a screenshot. */
const char *const *screenshot_recording(const struct arguments *arguments);
/* picture-verbs.c: action_run(), which also loads the programs for add_screenshot() meanwhile. */
struct reply run_before_screenshot(struct action input, const char *const *how);
/* picture-verbs.c: captures the window that reply names, or its screen, and adds that to it. */
struct reply add_screenshot(struct reply *reply, const struct arguments *arguments,
    struct session *session, const char *label);
/* picture-verbs.c: adds what a wait saw instead, and for --same-as a picture of the difference. */
void add_timeout_pictures(
    struct reply *reply, const struct arguments *arguments, struct session *session);
/* wait-verb.c: the wait for the --image of mouse to show, once; and its result. Exits if it fails.
 */
struct plan plan_search(
    const struct arguments *arguments, const struct configuration *configuration);
cJSON *run_search(struct plan plan, struct session *session);
