/* From an X server's pixels to R,G,B. Pure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pixel_format {
	size_t size; /* bytes a pixel: 1 to 4 */
	bool big_endian;
	/* A screen with a colour map has a table of 256 colours; any other has masks. */
	const uint8_t (*table)[3];
	uint32_t masks[3];
};

/* May write one byte past the last pixel. */
void pixels_to_rgb(
    const struct pixel_format *format, const uint8_t *pixels, size_t count, uint8_t *rgb);
