#include "xshot/pixels.h"

#include <endian.h>
#include <string.h>

static bool is_bgrx(const struct pixel_format *format)
{
	return format->size == 4 && !format->big_endian && !format->table &&
	    format->masks[0] == 0xff0000 && format->masks[1] == 0xff00 && format->masks[2] == 0xff;
}

/* Nearly every screen. One load, one swap and one overlapping store a pixel. */
static void convert_bgrx(const uint8_t *pixels, size_t count, uint8_t *rgb)
{
	for (size_t i = 0; i < count; i++) {
		uint32_t pixel;

		memcpy(&pixel, pixels + 4 * i, 4);
		pixel = htobe32(le32toh(pixel) << 8);
		memcpy(rgb + 3 * i, &pixel, 4);
	}
}

/* Full intensity becomes 255 whatever the channel's width. */
static uint8_t channel(uint32_t pixel, uint32_t mask)
{
	return (uint8_t)(mask ? ((uint64_t)(pixel & mask) * 255 + mask / 2) / mask : 0);
}

void pixels_to_rgb(
    const struct pixel_format *format, const uint8_t *pixels, size_t count, uint8_t *rgb)
{
	if (is_bgrx(format)) {
		convert_bgrx(pixels, count, rgb);
		return;
	}
	for (; count > 0; count--, pixels += format->size) {
		uint32_t pixel = 0;

		for (size_t i = 0; i < format->size; i++)
			pixel = pixel << 8 | pixels[format->big_endian ? i : format->size - 1 - i];
		for (int i = 0; i < 3; i++)
			*rgb++ = format->table ? format->table[pixel & 0xff][i] :
						 channel(pixel, format->masks[i]);
	}
}
