/* How two pictures differ, pixel by pixel. Pure. */
#pragma once

#include "lib/x11/picture.h"

struct comparison {
	int64_t count;
	struct box box;
	/* The second picture, faded, with each changed pixel in red. */
	struct picture marked;
};

/* Their top left corners are laid together. A pixel that only one of them has counts as changed. */
struct comparison pictures_compare(
    const struct picture *before, const struct picture *after, int tolerance);
