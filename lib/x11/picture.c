#include "lib/x11/picture.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "lib/base/die.h"

struct picture picture_reserve(int64_t width, int64_t height)
{
	if (width > PICTURE_SIDE_LIMIT || height > PICTURE_SIDE_LIMIT ||
	    width * height > PICTURE_PIXEL_LIMIT)
		die(EXIT_USAGE, "too-large",
		    "a picture of %" PRId64 "x%" PRId64
		    " is past the limit of %d a side and %d megapixels",
		    width, height, PICTURE_SIDE_LIMIT, PICTURE_PIXEL_LIMIT >> 20);
	return (struct picture){ (int)width, (int)height,
		allocate_bulk((size_t)(3 * width * height) + 16) };
}

struct picture picture_make(int64_t width, int64_t height)
{
	struct picture picture = picture_reserve(width, height);

	picture_blank(&picture, picture_box(&picture));
	return picture;
}

size_t picture_stride(const struct picture *picture)
{
	return 3 * (size_t)picture->width;
}

uint8_t *picture_row(const struct picture *picture, int y)
{
	return picture->rgb + (size_t)y * picture_stride(picture);
}

struct digest picture_digest(const struct picture *picture)
{
	return digest_bytes(picture->rgb, picture_stride(picture) * (size_t)picture->height);
}

struct picture picture_crop(const struct picture *picture, struct box box)
{
	struct picture part = picture_reserve(box.width, box.height);

	for (int y = 0; y < box.height; y++)
		memcpy(picture_row(&part, y), picture_row(picture, box.y + y) + 3 * box.x,
		    picture_stride(&part));
	return part;
}

struct picture picture_band(const struct picture *picture, int top, int height)
{
	return (struct picture){ picture->width, height, picture_row(picture, top) };
}

void picture_paste(const struct picture *picture, const struct picture *part, int x, int y)
{
	for (int row = 0; row < part->height; row++)
		memcpy(picture_row(picture, y + row) + 3 * x, picture_row(part, row),
		    picture_stride(part));
}

struct box picture_box(const struct picture *picture)
{
	return (struct box){ 0, 0, picture->width, picture->height };
}

void picture_blank(const struct picture *picture, struct box box)
{
	box = box_intersect(box, picture_box(picture));
	for (int y = 0; y < box.height; y++)
		memset(picture_row(picture, box.y + y) + 3 * box.x, 0, 3 * (size_t)box.width);
}

void picture_blank_all(const struct picture *picture, struct boxes boxes)
{
	for (size_t i = 0; i < boxes.count; i++)
		picture_blank(picture, boxes.items[i]);
}

struct box picture_difference_at(
    const struct picture *before, int at_x, int at_y, const struct picture *after)
{
	size_t stride = picture_stride(after), left = stride, right = 0;
	int top = -1, bottom = -1;

	for (int y = 0; y < after->height; y++) {
		const uint8_t *old = picture_row(before, at_y + y) + 3 * at_x,
			      *new = picture_row(after, y);
		size_t first = 0, last = stride - 1;

		if (memcmp(old, new, stride) == 0)
			continue;
		while (first < left && old[first] == new[first])
			first++;
		while (last > right && old[last] == new[last])
			last--;
		left = MIN(left, first);
		right = MAX(right, last);
		top = top < 0 ? y : top;
		bottom = y;
	}
	if (top < 0)
		return (struct box){ 0 };
	return (
	    struct box){ (int)(left / 3), top, (int)(right / 3 - left / 3 + 1), bottom - top + 1 };
}

struct box picture_difference(const struct picture *before, const struct picture *after)
{
	if (before->width != after->width || before->height != after->height)
		return picture_box(after);
	return picture_difference_at(before, 0, 0, after);
}

bool picture_is_one_colour(const struct picture *picture)
{
	return memcmp(picture->rgb, picture->rgb + 3,
		   picture_stride(picture) * (size_t)picture->height - 3) == 0;
}
