/*
 * Telling a change from a blinking cursor. A blink is a change in a cursor-sized box that puts
 * back what the box held before its last change; or any change to the same thin upright line,
 * for cursors that fade. The first change of such a box always counts. Pure.
 */
#pragma once

#include "lib/x11/picture.h"

enum { BLINKER_LIMIT = 8 };

struct blinker {
	struct box box; /* empty in a free place */
	struct picture other;
	bool confirmed; /* it has been seen to blink */
};

/* Starts zeroed, but for the first two. */
struct stillness {
	struct picture frame;
	struct boxes ignored; /* blank in frame */
	struct blinker blinkers[BLINKER_LIMIT];
	size_t next;
};

bool is_cursor_sized(struct box box);
bool is_cursor_line(struct box box);

/* Takes over frame and ignored. */
struct stillness stillness_make(struct picture frame, struct boxes ignored);
void stillness_free(struct stillness *stillness);
/* Widens a part of the frame that is about to be read, so that it cuts no cursor in two. */
struct box stillness_widen(const struct stillness *stillness, struct box box);
/* Takes the pixels that are now at x, y. Returns the box around what has changed, blinks apart. */
struct box stillness_update(struct stillness *stillness, const struct picture *part, int x, int y);
/* Blanks, in a picture of the same area, what is ignored and what has been seen to blink. */
void stillness_mask(const struct stillness *stillness, const struct picture *picture);
