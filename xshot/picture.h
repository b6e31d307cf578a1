/* Pictures in memory, in the form that pixel_sha256 covers: 8-bit R,G,B rows, top first. */
#pragma once

#include <stdint.h>

#include "lib/digest.h"
#include "xinput/box.h"

enum { PICTURE_SIDE_LIMIT = 16384, PICTURE_PIXEL_LIMIT = 64 << 20 };

struct picture {
	int width, height;
	uint8_t *rgb;
};

/* Dies if the size is past the limits. A few spare bytes follow the last row. */
struct picture picture_make(int64_t width, int64_t height);
size_t picture_stride(const struct picture *picture);
uint8_t *picture_row(const struct picture *picture, int y);
struct digest picture_digest(const struct picture *picture);
/* box must lie inside the picture. */
struct picture picture_crop(const struct picture *picture, struct box box);
void picture_blank(const struct picture *picture, struct box box);
/* The smallest box around all that differs: empty if nothing, all of after if the size did. */
struct box picture_difference(const struct picture *before, const struct picture *after);

/* Any PNG. Transparency is dropped, and gamma is not applied. Dies if it is no PNG. */
struct picture png_decode(const struct buffer *file, const char *name);
struct buffer png_encode(const struct picture *picture);
