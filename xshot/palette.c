#include "xshot/palette.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKET_BITS = 13, BUCKETS = 1 << BUCKET_BITS, OCCUPIED = 1 << 24, GROUP = 8 };

struct index {
	uint32_t keys[BUCKETS];
	uint8_t values[BUCKETS];
};

/* Reads one byte past the pixel. */
static uint32_t key_of(const uint8_t *pixel)
{
	uint32_t word;

	memcpy(&word, pixel, sizeof(word));
	return (le32toh(word) & (OCCUPIED - 1)) | OCCUPIED;
}

static uint32_t bucket_of(uint32_t key)
{
	return key * 2654435761U >> (32 - BUCKET_BITS);
}

/* For a colour that is not in its own bucket: where it is, or is put; or -1 if the palette is full.
 */
static int probe(struct index *index, struct png_rows *rows, const uint8_t *pixel)
{
	uint32_t key = key_of(pixel), bucket = bucket_of(key);

	while (index->keys[bucket] && index->keys[bucket] != key)
		bucket = (bucket + 1) % BUCKETS;
	if (!index->keys[bucket]) {
		if (rows->colour_count == LENGTH(rows->colours))
			return -1;
		memcpy(rows->colours[rows->colour_count], pixel, 3);
		index->keys[bucket] = key;
		index->values[bucket] = (uint8_t)rows->colour_count++;
	}
	return (int)bucket;
}

/* Looking each pixel up is quicker than asking whether it repeats the last: in text, that is a
 * toss-up. */
static bool index_row(struct index *restrict index, struct png_rows *rows,
    const uint8_t *restrict pixel, uint8_t *restrict indices, size_t width)
{
	for (size_t x = 0; x < width; x++, pixel += 3) {
		uint32_t key = key_of(pixel);
		int bucket = (int)bucket_of(key);

		if (index->keys[bucket] != key && (bucket = probe(index, rows, pixel)) < 0)
			return false;
		indices[x] = index->values[bucket];
	}
	return true;
}

static bool index_pixels(const struct picture *picture, struct png_rows *rows, uint8_t *indices)
{
	struct index index = { { 0 }, { 0 } };
	size_t width = (size_t)picture->width, stride = picture_stride(picture);

	for (int y = 0; y < picture->height; y++, indices += width) {
		const uint8_t *row = picture_row(picture, y);

		if (y > 0 && memcmp(row, row - stride, stride) == 0)
			memcpy(indices, indices - width, width);
		else if (!index_row(&index, rows, row, indices, width))
			return false;
	}
	return true;
}

/* Eight indices become depth bytes, at the top of the result: neighbours join, three times over. */
static uint64_t fold(uint64_t indices, int depth)
{
	indices = be64toh(indices);
	indices = (indices | indices >> (8 - depth)) & 0x00ff00ff00ff00ff;
	indices = (indices | indices >> (16 - 2 * depth)) & 0x0000ffff0000ffff;
	indices = (indices | indices >> (32 - 4 * depth)) & 0xffffffff;
	return htobe64(indices << (64 - 8 * depth));
}

/* In place: the packed rows never catch up with the unpacked ones. */
static void pack(uint8_t *indices, size_t width, size_t height, const struct png_rows *rows)
{
	uint8_t packed[PICTURE_SIDE_LIMIT / 2 + 2 * GROUP];

	for (size_t y = 0; y < height; y++) {
		const uint8_t *row = indices + y * width;

		for (size_t x = 0; x < width; x += GROUP) {
			uint64_t group = 0;

			if (width - x >= GROUP)
				memcpy(&group, row + x, GROUP);
			else
				memcpy(&group, row + x, width - x);
			group = fold(group, rows->depth);
			memcpy(packed + x / GROUP * (size_t)rows->depth, &group, GROUP);
		}
		memcpy(indices + y * rows->stride, packed, rows->stride);
	}
}

struct png_rows palette_reduce(const struct picture *picture)
{
	size_t width = (size_t)picture->width, height = (size_t)picture->height;
	uint8_t *indices = allocate_bulk(width * height);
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
		pack(indices, width, height, &rows);
	return rows;
}
