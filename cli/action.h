/*
 * Composing a command that reaches the session: recordctl running a tool in the session's
 * namespaces, with the profile's settings as options. The tool judges the arguments' values.
 */
#pragma once

#include "cli/verbs.h"

struct action {
	const struct arguments *arguments;
	struct session *session;
	const struct configuration *configuration;
	struct command passed; /* only its descriptors: those that every step is given */
	int input;	       /* what the tool is to read, or -1 */
	struct list tool;      /* its name, and the options that come before the caller's */
	struct list recorder;  /* further options for recordctl */
	bool outside;	       /* the tool is named by its path, and does not join the namespaces */
};

/* What a step came to. */
struct reply {
	int status;
	cJSON *said;
	const char *warnings; /* its standard error; NULL to word the error afresh */
};

/* Dies unless the session exists. */
struct action action_begin(
    const struct arguments *arguments, struct session *session, const char *const *tool);
/* The same, with the profile's window kinds. */
struct action action_on_window(
    const struct arguments *arguments, struct session *session, const char *const *tool);
/* The number under which the tool gets this descriptor of ours, as a word. */
const char *action_pass(struct action *action, int descriptor);
/* Reads a host file for the tool, which cannot see it, and must not wait for a slow pipe. */
void action_read_ahead(struct action *action, const char *path, size_t limit, const char *what);
/* Starts a program in the session's namespaces, and gives the tool a socket to it as option. */
void action_add_helper(struct action *action, const char *option, struct list words);
/* If the profile asks for it, raises the target as an action of its own. */
void action_raise_first(const struct action *action, bool sends_input);
/* Under recordctl with the words in how, or unrecorded for NULL. */
_Noreturn void action_become(const struct action *action, const char *const *how);
/* The same as a child, for when another step may follow. */
struct reply action_run(const struct action *action, const char *const *how);

/* Runs a step that comes before the action. If fatal, or bad usage, its failure is ours. */
cJSON *run_first(struct command command, bool fatal);

/* Prints it as the step would have, and exits with its status. */
_Noreturn void reply_finish(struct reply reply);
bool reply_is(struct reply reply, const char *error);

/* Adds the options that choose the window of an earlier result, or else its screen. */
void arguments_aim(struct arguments *arguments, const cJSON *result, bool whole_screen);
#define WINDOW_CHOICE "--window-kind", "--title", "--window", "--root", "--screen-number"

/* An anchor's place, with the size and digest of the picture in that file. */
cJSON *anchor_measure(cJSON *place, const char *path);

/* privacy.c: the words that run xa11y in a sandbox of its own, up to its arguments. */
struct list action_a11y_words(const struct action *action);
/* privacy.c: tells the tool what is sensitive, and gives it any accessibility client. */
void action_add_privacy(struct action *action);
/* privacy.c: gives the tool a sandboxed xocr, if the session has one. */
void action_add_reader(struct action *action);
/* privacy.c: for a way round the camera. The refusal is logged under name. */
void action_refuse_if_sensitive(const struct action *action, const char *name);

/* picture-verbs.c: captures the window that reply names, or its screen, and adds that to it. */
struct reply add_screenshot(struct reply *reply, const struct arguments *arguments,
    struct session *session, const char *label);
/* picture-verbs.c: adds what a wait saw instead, and for --same-as a picture of the difference. */
void add_timeout_pictures(
    struct reply *reply, const struct arguments *arguments, struct session *session);
/* wait-verb.c: the result of waiting for the caller's --image to show, once. Exits if it fails. */
cJSON *await_image(const struct arguments *arguments, struct session *session);
