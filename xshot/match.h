/* Finding a reference picture in a frame. Pure. */
#pragma once

#include "lib/x11/picture.h"

struct probe {
	uint16_t x, y;
	uint8_t rgb[3];
};

struct pattern {
	int width, height;
	/* Its opaque pixels, the most telling first. */
	struct probe *probes;
	size_t count;
	/* A part with no transparent pixel: all of it, or else the longest such piece of a row. */
	struct box solid;
};

/* opaque has an entry a pixel. */
struct pattern pattern_make(const struct picture *picture, const bool *opaque);

/*
 * Up to most places, in reading order, where no channel of any opaque pixel is off by more than
 * tolerance. They meet neither each other nor a box of excluded. It reorders the probes.
 */
struct boxes pattern_find(const struct pattern *pattern, const struct picture *frame, int tolerance,
    struct boxes excluded, size_t most);

struct near_miss {
	struct box box;	  /* empty if the pattern is larger than the frame */
	size_t differing; /* pixels past the tolerance */
	int distance;	  /* the tolerance with which it would match */
};

/* The likeliest place, judged by a sample of the pixels. */
struct near_miss pattern_nearest(
    const struct pattern *pattern, const struct picture *frame, int tolerance);
