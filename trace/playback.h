/* Rebuilding one screen from a trace, a frame at a time. */
#pragma once

#include "lib/session/trace-files.h"
#include "lib/x11/picture.h"

struct playback {
	int folder, screen;
	int64_t generation;
	FILE *index;

	struct picture
	    picture; /* of the newest frame that had pixels; it has no size before that */
	int64_t at;
	bool has_pixels; /* false in a gap, and for frames that have expired or were withheld */

	cJSON *line;
	const cJSON *frame; /* the next of that line */
	struct buffer bytes;
	size_t offset;
};

/* Dies if the generation has no trace. */
struct playback playback_open(int folder, int64_t generation, int screen);
/* Goes to the next frame or gap. False at the end. Dies if a reel is not as the index says. */
bool playback_next(struct playback *playback);
