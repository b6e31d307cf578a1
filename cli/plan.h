/*
 * A command is planned, and then run. Planning judges its arguments against the configuration,
 * reads the host's files that it names, and composes the tool's words. It touches no session, and
 * dies on bad input. Checking a script is planning each of its lines.
 */
#pragma once

#include "lib/base/process.h"
#include "lib/command/request.h"
#include "lib/session/configuration.h"

/* What only a live session can add. */
enum need {
	NEEDS_CAMERA = 1 << 0, /* the sensitive places, and any accessibility client */
	NEEDS_READER = 1 << 1, /* OCR */
	NEEDS_IDLE_LINE = 1 << 2,
};

struct plan {
	enum verb verb; /* whose row names the tool, and whose options it is given */
	const struct arguments *arguments;
	const struct configuration *configuration;
	struct list tool;      /* its name, and any word of its own */
	struct list options;   /* of ours, which come before the caller's */
	struct list operands;  /* the caller's, unless the plan has replaced them */
	struct command passed; /* only its descriptors: those that every step is given */
	int input;	       /* what the tool is to read, or -1 */
	struct buffer text;    /* of fill */
	unsigned int needs;
	bool outside;	      /* the tool is named by its path, and does not join the namespaces */
	struct list pictures; /* the PNG files that it has read, and not decoded */
	cJSON *refusal;	      /* that is certain, and that running it would log */
};

typedef struct plan planner(
    const struct arguments *arguments, const struct configuration *configuration);

planner plan_start, plan_key, plan_type, plan_mouse, plan_window, plan_release, plan_screenshot,
    plan_wait, plan_windows, plan_a11y, plan_clipboard, plan_put, plan_get, plan_with;

/* These two also take a control, or words on the screen. */
planner plan_any_wait, plan_any_mouse;
planner plan_fill, plan_choose, plan_check, plan_menu;
/* As plan_type(), for a text that has been read already. */
struct plan plan_typing(const struct arguments *arguments,
    const struct configuration *configuration, struct buffer text);

/* With the verb's tool, and the profile's window kinds if that takes a target. */
struct plan plan_begin(
    enum verb verb, const struct arguments *arguments, const struct configuration *configuration);
/* The number under which the tool gets this descriptor of ours, as a word. */
const char *plan_pass(struct plan *plan, int descriptor);
/* For the tool to read, which cannot see the host's files, and must not wait for a slow pipe. */
void plan_give_input(struct plan *plan, struct buffer contents);
/* The same, as the option --file. No command line then holds the text. */
void plan_give_text(struct plan *plan, struct buffer text);
/* All that follows the tool's own words: our options, the caller's, and the operands. */
struct list plan_words(const struct plan *plan);
/* Those, as the tool will read them. */
struct arguments plan_tool_arguments(const struct plan *plan);
/* Closes its descriptors. */
void plan_discard(const struct plan *plan);

/* Runs a program that planning or running needs first. If fatal, or bad usage, its failure is ours.
 */
cJSON *run_first(struct command command, bool fatal);
/* An anchor's place, with the size and digest of the picture in that file. */
cJSON *anchor_measure(cJSON *place, const char *path);
