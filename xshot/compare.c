#include "xshot/compare.h"

#include <string.h>

static const uint8_t *pixel_or_null(const struct picture *picture, int x, int y)
{
	return x < picture->width && y < picture->height ? picture_row(picture, y) + 3 * x : NULL;
}

struct comparison pictures_compare(
    const struct picture *before, const struct picture *after, int tolerance)
{
	static const uint8_t red[3] = { 255, 0, 0 };
	struct box both = box_union(picture_box(before), picture_box(after));
	struct comparison comparison = { .marked = picture_reserve(both.width, both.height) };
	uint8_t *mark = comparison.marked.rgb;

	for (int y = 0; y < both.height; y++) {
		for (int x = 0; x < both.width; x++, mark += 3) {
			const uint8_t *old = pixel_or_null(before, x, y),
				      *new = pixel_or_null(after, x, y);

			if (old && new ? pixel_distance(old, new) <= tolerance : old == new) {
				memset(mark, new ? 192 + pixel_brightness(new) / 4 : 255, 3);
				continue;
			}
			memcpy(mark, red, 3);
			comparison.count++;
			comparison.box = box_union(comparison.box, (struct box){ x, y, 1, 1 });
		}
	}
	return comparison;
}
