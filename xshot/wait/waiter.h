/* xwait's loop, and the conditions that it can wait for. */
#pragma once

#include "lib/x11/watch.h"

struct waiter {
	const struct arguments *arguments;
	struct window_choice choice;
	struct box region;
	struct boxes ignored;
	int64_t started, duration;
	cJSON *parameters, *result;
	const char *summary; /* for the record, if the explanation has text from the screen */

	struct scene scene;
	struct camera camera;
	struct watch watch;
	const struct window *target; /* at the last look, or NULL */
	struct box patched;   /* the only part of the shot that is new; empty if all of it is */
	struct shot shot;     /* the last */
	bool windows_changed; /* since the last look */
	int64_t next_look;    /* even if nothing happens; each look may set it */
};

struct condition {
	const char *name;
	bool needs_pixels;
	/* What a look that has begun may take beyond the timeout. */
	int64_t grace;
	/* Reads its options and files, before there is a connection. May be NULL. */
	void (*prepare)(struct waiter *waiter);
	/* Whether it is met now. If so, it has added to the result. */
	bool (*look)(struct waiter *waiter);
	/* What the target did instead: "had not changed". It may add to the result. */
	const char *(*explain)(struct waiter *waiter);
};

extern const struct condition window_condition, any_condition, gone_condition, seconds_condition,
    stable_condition, changed_condition, same_condition, image_condition, text_condition,
    text_gone_condition;

/* Replaces shot and target. False if there is no target. */
bool waiter_shoot(struct waiter *waiter);
/* From the shot's coordinates to the target's. */
struct box waiter_place(const struct waiter *waiter, struct box box);
/* Puts a box of the shot in the result, as match, with its middle as x and y. */
void waiter_report_match(struct waiter *waiter, struct box box);
/* Boxes of the shot, as the target's. */
cJSON *waiter_list_places(const struct waiter *waiter, struct boxes found);
_Noreturn void waiter_refuse_ambiguous(
    const struct waiter *waiter, const char *code, const char *what, struct boxes found);

/* painting.c: false while the target's program is still starting. It then sets next_look. */
bool painting_has_begun(struct waiter *waiter);
/* Whether the shot is blank, and the program has not shown that it has had the chance to paint. */
bool painting_is_missing(struct waiter *waiter);
/* Give it every event. */
void painting_note(struct waiter *waiter, const XEvent *event);
