#include "trace/patches.h"

#include <string.h>

/* Fewer unchanged rows than this cost less than another PNG's header and its entry in the index. */
enum { ROWS_BRIDGED = 24 };

/* The span of the row that differs, as a box of no place in height; empty if none does. */
static struct box row_difference(const uint8_t *old, const uint8_t *new, size_t length)
{
	size_t first = 0, last = length - 1;

	if (memcmp(old, new, length) == 0)
		return (struct box){ 0 };
	while (old[first] == new[first])
		first++;
	while (old[last] == new[last])
		last--;
	return (struct box){ (int)(first / 3), 0, (int)(last / 3 - first / 3 + 1), 1 };
}

void patches_apply(
    const struct picture *screen, const struct picture *part, int x, int y, struct boxes *changed)
{
	struct box band = { 0 };

	for (int row = 0; row < part->height; row++) {
		uint8_t *old = picture_row(screen, y + row) + 3 * x;
		struct box span = row_difference(old, picture_row(part, row), picture_stride(part));

		if (box_is_empty(span))
			continue;
		memcpy(old, picture_row(part, row), picture_stride(part));
		if (!box_is_empty(band) && y + row - (band.y + band.height) >= ROWS_BRIDGED) {
			boxes_add(changed, band);
			band = (struct box){ 0 };
		}
		band = box_union(band, box_shift(span, x, y + row));
	}
	if (!box_is_empty(band))
		boxes_add(changed, band);
}
