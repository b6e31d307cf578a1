/* A session's first screen, as a model works on it. Every vocabulary comes down to these steps. */
#pragma once

#include "agent/answer.h"
#include "lib/base/options.h"
#include "lib/command/call.h"

#define DESK_OPTIONS "size= native settle-for= settle-timeout= "

enum { LONGEST_WAIT_SECONDS = 300, MOST_REPEATS = 1000 };

struct desk {
	const struct arguments *arguments;
	const char *session, *folder;
	struct view view;
	bool settled; /* it has been given time to come to rest at least once */
};

enum motion { MOVE, CLICK, DRAG, SCROLL, DOWN, UP };

/* Points are in the shown pixels. With none, it is where the pointer is; so is a drag's start, with
 * one. */
struct gesture {
	enum motion motion;
	struct point points[MOST_REPEATS];
	int point_count, button, count;
	const char *direction, *hold;
};

/* Dies if the options are bad. */
void desk_check_options(const struct arguments *arguments);
/* Each returns false, having set the error, if it fails. */
bool desk_open(struct desk *desk, struct answer *answer);
/* xwitness VERB --session NAME WORDS... */
bool desk_run(const struct desk *desk, const char *verb, const char *const *words,
    const struct buffer *input, struct answer *answer);
/* The same for input, which is to the whole screen and lets it settle. */
bool desk_send(struct desk *desk, const char *verb, const char *const *words,
    const struct buffer *input, struct answer *answer);
bool desk_gesture(struct desk *desk, const struct gesture *gesture, struct answer *answer);
bool desk_type(struct desk *desk, const char *text, struct answer *answer);
/* Chords with spaces between them, all of it count times. */
bool desk_keys(struct desk *desk, const char *keys, int count, struct answer *answer);
bool desk_wait(const struct desk *desk, double seconds, struct answer *answer);
bool desk_pointer(const struct desk *desk, struct point *shown, struct answer *answer);
/* All of the screen, or the part between two corners: [x0, y0, x1, y1]. */
bool desk_look(struct desk *desk, const cJSON *region, struct answer *answer);
