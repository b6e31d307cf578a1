/*
 * Composing a command that reaches the display: recordctl running a tool in the session's
 * namespaces, with the profile's settings as options. The tool judges the arguments' values.
 */
#pragma once

#include "launch/xwitness/verbs.h"

struct action {
	const struct arguments *arguments;
	const struct session *session;
	const cJSON *configuration;
	struct command passed; /* only its descriptors: those that every step is given */
	int input;	       /* what the tool is to read, or -1 */
	struct list tool;      /* its name, and the options that come before the caller's */
	struct list recorder;  /* further options for recordctl */
};

/* Dies unless the session exists. */
struct action action_begin(
    const struct arguments *arguments, struct session *session, const char *const *tool);
/* Reads a host file for the tool, which cannot see it, and must not wait for a slow pipe. */
void action_read_ahead(struct action *action, const char *path, size_t limit, const char *what);
/* The words that run xa11y in a sandbox of its own, up to its arguments. */
struct list action_a11y_words(const struct action *action);
/* Tells the tool what is sensitive; and gives it an accessibility client, if the session has a bus.
 */
void action_add_privacy(struct action *action);
/* If the profile asks for it, raises the target as an action of its own. */
void action_raise_first(const struct action *action, bool sends_input);
/* Under recordctl with the words in how, or unrecorded for NULL. */
_Noreturn void action_become(const struct action *action, const char *const *how);

/* An anchor's place, with the size and digest of the picture in that file. */
cJSON *anchor_measure(cJSON *place, const char *path);
