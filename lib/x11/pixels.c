#include "lib/x11/pixels.h"

#include <endian.h>
#include <string.h>
#ifdef __x86_64__
#include <tmmintrin.h>
#endif

static bool is_bgrx(const struct pixel_format *format)
{
	return format->size == 4 && !format->big_endian && !format->table &&
	    format->masks[0] == 0xff0000 && format->masks[1] == 0xff00 && format->masks[2] == 0xff;
}

#if defined(__x86_64__) && defined(ACCELERATE)
/* Four pixels a step. Returns how many it did. */
__attribute__((target("ssse3"))) static size_t shuffle_bgrx(
    const uint8_t *pixels, size_t count, uint8_t *rgb)
{
	const __m128i order = _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1);
	size_t done = 0;

	/* A store reaches four bytes too far, into pixels that are still to come. */
	for (; done + 6 <= count; done += 4)
		_mm_storeu_si128((void *)(rgb + 3 * done),
		    _mm_shuffle_epi8(_mm_loadu_si128((const void *)(pixels + 4 * done)), order));
	return done;
}
#define CONVERT_MOST(...) (__builtin_cpu_supports("ssse3") ? shuffle_bgrx(__VA_ARGS__) : 0)
#else
#define CONVERT_MOST(...) 0
#endif

/* Nearly every screen. One load, one swap and one overlapping store a pixel. */
static void convert_bgrx(const uint8_t *pixels, size_t count, uint8_t *rgb)
{
	for (size_t i = CONVERT_MOST(pixels, count, rgb); i < count; i++) {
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
