#include "xshot/palette.h"

#include <endian.h>
#include <string.h>

enum { BUCKET_BITS = 13, BUCKETS = 1 << BUCKET_BITS, OCCUPIED = 1 << 24, GROUP = 8 };
enum { MEMORY_BITS = 10 };

/* A group of pixels that has been seen, and its indices. */
struct group {
	uint64_t pixels[3];
	uint8_t indices[GROUP];
};

struct index {
	uint32_t keys[BUCKETS];
	uint8_t values[BUCKETS];
	struct group groups[1 << MEMORY_BITS];
	bool is_full;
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
static bool index_each(struct index *restrict index, struct png_rows *rows,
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

static bool learn(
    struct index *index, struct png_rows *rows, struct group *group, const uint8_t *pixel)
{
	memcpy(group->pixels, pixel, sizeof(group->pixels));
	return index_each(index, rows, pixel, group->indices, GROUP);
}

/* A screen of few colours is mostly the same few groups, so those are looked up whole. */
static bool index_row(struct index *restrict index, struct png_rows *rows,
    const uint8_t *restrict pixel, uint8_t *restrict indices, size_t width)
{
	const uint64_t odd = 0x9e3779b97f4a7c15;

	for (; width >= GROUP; width -= GROUP, pixel += 3 * GROUP, indices += GROUP) {
		uint64_t words[3];

		memcpy(words, pixel, sizeof(words));
		uint64_t hash = ((words[0] * odd + words[1]) * odd + words[2]) * odd;
		struct group *group = &index->groups[hash >> (64 - MEMORY_BITS)];

		if (memcmp(group->pixels, words, sizeof(words)) != 0 &&
		    !learn(index, rows, group, pixel))
			return false;
		memcpy(indices, group->indices, GROUP);
	}
	return index_each(index, rows, pixel, indices, width);
}

/* Every place begins as a group of the first pixel's colour, whose index is 0. */
static void begin_groups(struct index *index, struct png_rows *rows, const uint8_t *first)
{
	uint8_t pixels[3 * GROUP + 1] = { 0 };

	for (size_t i = 0; i < GROUP; i++)
		memcpy(pixels + 3 * i, first, 3);
	learn(index, rows, &index->groups[0], pixels);
	for (size_t i = 1; i < LENGTH(index->groups); i++)
		index->groups[i] = index->groups[0];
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

/* indices has zeros up to a whole group, and it writes up to a group too far. */
static void pack(uint8_t *packed, const uint8_t *indices, size_t width, int depth)
{
	for (size_t x = 0; x < width; x += GROUP, packed += depth) {
		uint64_t group;

		memcpy(&group, indices + x, GROUP);
		group = fold(group, depth);
		memcpy(packed, &group, GROUP);
	}
}

/* False if the colours outgrow the depth that rows has. */
static bool fill_rows(
    struct index *index, const struct picture *picture, struct png_rows *rows, uint8_t *out)
{
	size_t width = (size_t)picture->width, stride = picture_stride(picture);
	uint8_t indices[PICTURE_SIDE_LIMIT + GROUP];

	memset(indices + width, 0, GROUP);
	for (int y = 0; y < picture->height; y++, out += rows->stride) {
		const uint8_t *row = picture_row(picture, y);

		if (y > 0 && memcmp(row, row - stride, stride) == 0) {
			memcpy(out, out - rows->stride, rows->stride);
			continue;
		}
		if (!index_row(index, rows, row, rows->depth == 8 ? out : indices, width)) {
			index->is_full = true;
			return false;
		}
		if (rows->colour_count > 1U << rows->depth)
			return false;
		if (rows->depth < 8)
			pack(out, indices, width, rows->depth);
	}
	return true;
}

/* It begins again when it finds that it needs more bits, which is mostly within a few rows. */
struct png_rows palette_reduce(const struct picture *picture)
{
	struct index index = { .is_full = false };
	struct png_rows rows = { .depth = 1 };

	begin_groups(&index, &rows, picture->rgb);
	while (!index.is_full) {
		while (1U << rows.depth < rows.colour_count)
			rows.depth *= 2;
		rows.stride = ((size_t)picture->width * (size_t)rows.depth + 7) / 8;
		uint8_t *out = allocate(rows.stride * (size_t)picture->height + GROUP, 1);

		rows.bytes = out;
		if (fill_rows(&index, picture, &rows, out))
			return rows;
		release(out);
	}
	return (struct png_rows){
		.depth = 8, .bytes = picture->rgb, .stride = picture_stride(picture)
	};
}

void palette_free(const struct png_rows *rows)
{
	if (rows->colour_count)
		release((void *)rows->bytes);
}
