#include "xshot/palette.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 2048, OCCUPIED = 1 << 24 };

struct index {
	uint32_t keys[BUCKETS];
	uint8_t values[BUCKETS];
};

/* The colour's place in the palette, or -1 if that is full. */
static int look_up(struct index *index, struct png_rows *rows, const uint8_t *colour)
{
	uint32_t key = OCCUPIED | (uint32_t)colour[0] << 16 | (uint32_t)colour[1] << 8 | colour[2];
	uint32_t bucket = key * 2654435761U >> 21;

	while (index->keys[bucket] && index->keys[bucket] != key)
		bucket = (bucket + 1) % BUCKETS;
	if (!index->keys[bucket]) {
		if (rows->colour_count == LENGTH(rows->colours))
			return -1;
		memcpy(rows->colours[rows->colour_count], colour, 3);
		index->keys[bucket] = key;
		index->values[bucket] = (uint8_t)rows->colour_count++;
	}
	return index->values[bucket];
}

/* Screens are mostly flat, so most rows and most pixels repeat the one before. */
static bool index_pixels(const struct picture *picture, struct png_rows *rows, uint8_t *indices)
{
	struct index index = { { 0 }, { 0 } };
	size_t width = (size_t)picture->width, stride = picture_stride(picture);

	for (int y = 0; y < picture->height; y++, indices += width) {
		const uint8_t *pixel = picture_row(picture, y);
		int value = 0;

		if (y > 0 && memcmp(pixel, pixel - stride, stride) == 0) {
			memcpy(indices, indices - width, width);
			continue;
		}
		for (size_t x = 0; x < width; x++, pixel += 3) {
			if ((x == 0 || memcmp(pixel, pixel - 3, 3) != 0) &&
			    (value = look_up(&index, rows, pixel)) < 0)
				return false;
			indices[x] = (uint8_t)value;
		}
	}
	return true;
}

/* In place: the packed rows never catch up with the unpacked ones. */
static void pack(uint8_t *indices, size_t width, size_t height, int depth)
{
	uint8_t *packed = indices;

	for (size_t y = 0; y < height; y++, indices += width) {
		for (size_t x = 0; x < width;) {
			unsigned int byte = 0;

			for (int bits = 0; bits < 8; bits += depth, x++)
				byte = byte << depth | (x < width ? indices[x] : 0U);
			*packed++ = (uint8_t)byte;
		}
	}
}

struct png_rows palette_reduce(const struct picture *picture)
{
	size_t width = (size_t)picture->width, height = (size_t)picture->height;
	uint8_t *indices = allocate(width, height);
	struct png_rows rows = { .bytes = indices, .depth = 1 };

	if (!index_pixels(picture, &rows, indices)) {
		free(indices);
		return (struct png_rows){
			.depth = 8, .bytes = picture->rgb, .stride = picture_stride(picture)
		};
	}
	while ((1U << rows.depth) < rows.colour_count)
		rows.depth *= 2;
	rows.stride = (width * (size_t)rows.depth + 7) / 8;
	if (rows.depth < 8)
		pack(indices, width, height, rows.depth);
	return rows;
}
