/* A session's first screen, as a model works on it. Every vocabulary comes down to these steps. */
#pragma once

#include <limits.h>

#include "agent/answer.h"
#include "lib/base/digest.h"
#include "lib/base/options.h"
#include "lib/command/call.h"

#define SCREEN_OPTIONS "size= native settle-for= settle-timeout= "

#define SETTLE_SECONDS "3"

enum { LONGEST_WAIT_SECONDS = 300, MOST_REPEATS = 1000 };

/* How many of the latest pictures input can name. */
enum { PICTURES_KEPT = 8 };

struct shown_picture {
	char file[NAME_MAX +
	    1]; /* in the session's folder of pictures; empty if it was not stored */
	struct digest pixels;
};

/* How many of the controls that a model has been shown are remembered, to tell it what has changed.
 */
enum { CONTROLS_KEPT = 2048 };

struct shown_control {
	char id[16];
	uint64_t line; /* a fingerprint of how it was described */
};

struct screen {
	const struct arguments *arguments;
	const char *session;
	char folder[PATH_MAX]; /* empty until it is open */
	struct view view;
	struct size started_with; /* a program can resize the screen afterwards */
	bool settled;		  /* it has been given time to come to rest at least once */
	struct shown_picture pictures[PICTURES_KEPT];
	int picture_count;
	struct shown_control controls[CONTROLS_KEPT];
	size_t control_count;
	const char *frame; /* if set, input is sent only while the screen shows that */
	bool awaits_help;  /* a request for it has had no answer yet */
};

enum motion { MOVE, CLICK, DRAG, SCROLL, DOWN, UP };

/* Points are in the shown pixels. With none, it is where the pointer is; so is a drag's start, with
 * one. */
struct gesture {
	enum motion motion;
	struct point points[MOST_REPEATS];
	int point_count, button, count;
	const char *direction, *hold;
	struct list options; /* further ones, for xwitness */
};

/* Keeps what a command said as the answer's result, or as its error. */
bool answer_take(struct called called, struct answer *answer);

/* Dies if the options are bad. */
void screen_check_options(const struct arguments *arguments);
/* An object's width and height. */
struct size size_in(const cJSON *object);
/* Later points are in pictures of a screen of that size. */
void screen_set_size(struct screen *screen, struct size native);
/* Each returns false, having set the error, if it fails. */
bool screen_open(struct screen *screen, struct answer *answer);
/* Fails if the session has been started with another screen since the size was set. */
bool screen_has_kept_size(const struct screen *screen, struct answer *answer);
/* xwitness VERB --session NAME WORDS... */
bool screen_run(const struct screen *screen, const char *verb, const char *const *words,
    const struct buffer *input, struct answer *answer);
/* The same for input that finds its own window. Like all input here, it lets the screen settle. */
bool screen_send_aimed(struct screen *screen, const char *verb, const char *const *words,
    const struct buffer *input, struct answer *answer);
/* For input to the whole screen. */
bool screen_send(struct screen *screen, const char *verb, const char *const *words,
    const struct buffer *input, struct answer *answer);
bool screen_gesture(struct screen *screen, const struct gesture *gesture, struct answer *answer);
bool screen_type(
    struct screen *screen, const char *text, const char *const *options, struct answer *answer);
/* Chords with spaces between them, all of it count times. */
bool screen_keys(struct screen *screen, const char *keys, int count, struct answer *answer);
bool screen_wait(const struct screen *screen, double seconds, struct answer *answer);
bool screen_pointer(const struct screen *screen, struct point *shown, struct answer *answer);
/* The tools log the screen's pixels. This adds the model's. */
bool screen_log_view(
    const struct screen *screen, const char *action, cJSON *parameters, struct answer *answer);

/* look.c: sets frame to the picture of that number. */
bool screen_expect(struct screen *screen, int number, struct answer *answer);
/* All of the screen, or the part between two corners: [x0, y0, x1, y1]. */
bool screen_look(struct screen *screen, const cJSON *region, struct answer *answer);
