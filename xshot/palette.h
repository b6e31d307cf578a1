/* The rows that go into a PNG: indices if there are at most 256 colours, else R,G,B. Pure. */
#pragma once

#include "lib/x11/picture.h"

struct png_rows {
	size_t colour_count; /* 0: the rows are the picture's own */
	uint8_t colours[256][3];
	int depth; /* bits a sample */
	const uint8_t *bytes;
	size_t stride;
};

struct png_rows palette_reduce(const struct picture *picture);
void palette_free(const struct png_rows *rows);
