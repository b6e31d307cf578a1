#include "tests/unit/unit.h"

#include <endian.h>
#include <malloc.h>
#include <stdlib.h>
#include <zlib.h>

#include "lib/base/hasher.h"
#include "lib/x11/picture.h"
#include "lib/x11/pixels.h"

static struct picture noise(int width, int height, uint32_t colours)
{
	struct picture picture = picture_make(width, height);
	uint32_t seed = 1;

	for (size_t i = 0; i < (size_t)width * (size_t)height; i++) {
		seed = seed * 1664525 + 1013904223;
		uint32_t colour = (seed >> 8) % colours * 0x9e3779;

		memcpy(picture.rgb + 3 * i, &colour, 3);
	}
	return picture;
}

/* The largest is many blocks of data that does not compress. */
TEST(libpng_reads_back_what_we_write)
{
	static const uint32_t colours[] = { 1, 2, 3, 5, 17, 256, 257, 1 << 24 };
	static const int sizes[][2] = { { 1, 1 }, { 7, 3 }, { 9, 100 }, { 16384, 2 },
		{ 611, 523 } };

	for (size_t i = 0; i < LENGTH(colours) * LENGTH(sizes); i++) {
		const int *size = sizes[i % LENGTH(sizes)];
		struct picture written = noise(size[0], size[1], colours[i / LENGTH(sizes)]);
		struct buffer file = png_encode(&written);
		struct picture read = png_decode(&file, "the picture");

		assert_true(read.width == size[0] && read.height == size[1]);
		assert_memory_equal(
		    read.rgb, written.rgb, picture_stride(&read) * (size_t)read.height);
	}
}

/* zlib checks the stream's sum, which a reader of PNG may overlook. */
static void assert_inflates(struct buffer file)
{
	struct buffer stream = { 0 };
	uLongf room = 8 << 20;
	uint8_t *rows = allocate(room, 1);

	for (size_t at = 8; at < file.length;) {
		uint32_t length;

		memcpy(&length, file.data + at, sizeof(length));
		if (memcmp(file.data + at + 4, "IDAT", 4) == 0)
			buffer_append(&stream, file.data + at + 8, be32toh(length));
		at += 12 + be32toh(length);
	}
	assert_int_equal(
	    uncompress(rows, &room, (const uint8_t *)stream.data, stream.length), Z_OK);
	free(rows);
	free(stream.data);
}

TEST(a_large_picture_is_the_same_file_whichever_thread_deflates_it)
{
	static const uint32_t colours[] = { 200, 300, 1 << 24 };

	for (size_t i = 0; i < LENGTH(colours); i++) {
		struct picture written = noise(1201, 903 + (int)i, colours[i]);
		struct worker *worker = worker_begin(4);
		struct buffer shared = png_encode_with(&written, worker);

		worker_end(worker);
		struct buffer alone = png_encode(&written);
		struct picture read = png_decode(&shared, "the picture");

		assert_int_equal(shared.length, alone.length);
		assert_memory_equal(shared.data, alone.data, alone.length);
		assert_true(box_is_empty(picture_difference(&written, &read)));
		assert_inflates(shared);
	}
}

TEST(colours_that_come_only_in_the_last_rows_are_kept)
{
	for (int count = 1; count < 300; count = 2 * count + 1) {
		struct picture written = picture_make(301, 40);

		for (int x = 0; x < count; x++)
			memcpy(
			    picture_row(&written, 39) + 3 * x, &(uint32_t){ (uint32_t)x + 1 }, 2);
		struct buffer file = png_encode(&written);
		struct picture read = png_decode(&file, "the picture");

		assert_true(box_is_empty(picture_difference(&written, &read)));
	}
}

/* The tracer writes thousands in one process. */
TEST(writing_a_picture_keeps_no_memory)
{
	struct picture picture = noise(640, 480, 200);
	struct mallinfo2 before = mallinfo2();

	for (int i = 0; i < 20; i++)
		free(png_encode(&picture).data);
	struct mallinfo2 after = mallinfo2();

	assert_in_range(after.uordblks + after.hblkhd, 0, before.uordblks + before.hblkhd + 100000);
}

TEST(pieces_that_a_worker_hashes_may_be_overwritten_after_its_backlog)
{
	enum { BACKLOG = 3, PIECE = 50000, PIECES = 200 };
	static uint8_t ring[BACKLOG + 1][PIECE], whole[PIECES][PIECE];
	struct hasher *hasher = hasher_begin(BACKLOG);

	for (int i = 0; i < PIECES; i++) {
		memset(whole[i], i, PIECE);
		hasher_add(hasher, memset(ring[i % (BACKLOG + 1)], i, PIECE), PIECE);
	}
	assert_string_equal(hasher_end(hasher).text, digest_bytes(whole, sizeof(whole)).text);
}

TEST(a_difference_is_boxed_exactly)
{
	struct picture before = noise(20, 10, 99), after = noise(20, 10, 99),
		       other = noise(10, 20, 99);

	assert_true(box_is_empty(picture_difference(&before, &after)));
	picture_row(&after, 2)[3 * 19 + 2]++;
	picture_row(&after, 9)[3 * 4]++;
	assert_true(box_equal(picture_difference(&before, &after), (struct box){ 4, 2, 16, 8 }));
	assert_true(box_equal(picture_difference(&before, &other), (struct box){ 0, 0, 10, 20 }));
}

static void expect_rgb(struct pixel_format format, const char *pixel, const char *expected)
{
	uint8_t rgb[4];

	pixels_to_rgb(&format, (const uint8_t *)pixel, 1, rgb);
	assert_memory_equal(rgb, expected, 3);
}

TEST(every_pixel_format_is_converted)
{
	static const uint8_t table[256][3] = { [7] = { 1, 2, 3 } };

	expect_rgb((struct pixel_format){ 4, false, NULL, { 0xff0000, 0xff00, 0xff } },
	    "\3\2\1\377", "\1\2\3");
	expect_rgb((struct pixel_format){ 4, true, NULL, { 0xff0000, 0xff00, 0xff } }, "\377\1\2\3",
	    "\1\2\3");
	expect_rgb((struct pixel_format){ 3, false, NULL, { 0xff, 0xff00, 0xff0000 } }, "\1\2\3",
	    "\1\2\3");
	expect_rgb((struct pixel_format){ 2, false, NULL, { 0xf800, 0x7e0, 0x1f } }, "\x10\xf8",
	    "\377\0\x84");
	expect_rgb((struct pixel_format){ 1, false, table, { 0 } }, "\7", "\1\2\3");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(libpng_reads_back_what_we_write),
		cmocka_unit_test(a_large_picture_is_the_same_file_whichever_thread_deflates_it),
		cmocka_unit_test(colours_that_come_only_in_the_last_rows_are_kept),
		cmocka_unit_test(writing_a_picture_keeps_no_memory),
		cmocka_unit_test(pieces_that_a_worker_hashes_may_be_overwritten_after_its_backlog),
		cmocka_unit_test(a_difference_is_boxed_exactly),
		cmocka_unit_test(every_pixel_format_is_converted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
