/* A trace as a stream of pictures at a fixed rate, with the pointer and its clicks drawn on. */
#pragma once

#include "trace/playback.h"

enum { VIDEO_RATE = 10 };

/* Writes PPMs to standard output, and returns how many. began is the generation's, by clock_now().
 */
int64_t video_write(struct playback *playback, FILE *log, int64_t began);
