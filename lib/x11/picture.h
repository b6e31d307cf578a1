/* Pictures in memory, in the form that pixel_sha256 covers: 8-bit R,G,B rows, top first. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include <stdint.h>

#include "lib/base/box.h"
#include "lib/base/digest.h"
#include "lib/base/worker.h"

struct picture {
	int width, height;
	uint8_t *rgb;
};

/* The most by which any channel differs. */
static inline int pixel_distance(const uint8_t *left, const uint8_t *right)
{
	int red = abs(left[0] - right[0]), green = abs(left[1] - right[1]),
	    blue = abs(left[2] - right[2]);

	return MAX(red, MAX(green, blue));
}

static inline int pixel_brightness(const uint8_t *rgb)
{
	return (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2]) >> 8;
}

/* Dies if the size is past the limits. It is black, and 16 spare bytes follow the last row. */
struct picture picture_make(int64_t width, int64_t height);
/* The same, for a caller that sets every pixel. */
struct picture picture_reserve(int64_t width, int64_t height);
size_t picture_stride(const struct picture *picture);
uint8_t *picture_row(const struct picture *picture, int y);
struct digest picture_digest(const struct picture *picture);
/* box must lie inside the picture. */
struct picture picture_crop(const struct picture *picture, struct box box);
/* Those rows, in place. */
struct picture picture_band(const struct picture *picture, int top, int height);
/* part must fit there. */
void picture_paste(const struct picture *picture, const struct picture *part, int x, int y);
struct box picture_box(const struct picture *picture);
bool picture_is_one_colour(const struct picture *picture);
/* Both take boxes that lie partly or wholly outside it. */
void picture_blank(const struct picture *picture, struct box box);
void picture_blank_all(const struct picture *picture, struct boxes boxes);
/* The smallest box around all that differs: empty if nothing, all of after if the size did. */
struct box picture_difference(const struct picture *before, const struct picture *after);
/* The same for a part of before, which after must fit. The box is relative to that part. */
struct box picture_difference_at(
    const struct picture *before, int at_x, int at_y, const struct picture *after);

/* Any PNG. Transparency is dropped, and gamma is not applied. Dies if it is no PNG. */
struct picture png_decode(const struct buffer *file, const char *name);
/* The same, and a byte a pixel that says whether it is wholly opaque. */
struct picture png_decode_masked(const struct buffer *file, const char *name, bool **opaque);
/* The worker, which may be NULL, does part of it if it is free in time. End it before the next. */
struct buffer png_encode_with(const struct picture *picture, struct worker *worker);
#define png_encode(picture) png_encode_with(picture, NULL)
/* Binary PPM, with a header of three lines. False at the end of the stream. */
bool ppm_read(FILE *stream, struct picture *picture);
struct buffer ppm_encode(const struct picture *picture);
/* Through a Catmull-Rom filter. */
struct picture picture_scale(const struct picture *picture, int width, int height);
