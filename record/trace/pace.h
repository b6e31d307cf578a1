/* When the next frame between two steps may be taken. Times are in milliseconds. Pure. */
#pragma once

#include <stdint.h>

enum { FRAME_INTERVAL_MS = 100 };

/* Starts zeroed. */
struct pace {
	int64_t next_at;
	int64_t paid_at; /* when the bytes stored so far will have been earned */
};

/* A look that began then, and has ended now, has stored that many bytes. */
void pace_note(struct pace *pace, int64_t began, int64_t now, int64_t bytes);
/* How many frames were passed over, if the screen has had news since then. */
int64_t pace_dropped(int64_t changed_at, int64_t now);
