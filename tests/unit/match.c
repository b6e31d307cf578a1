#include "tests/unit/unit.h"

#include "xshot/compare.h"
#include "xshot/match.h"
#include "xshot/words.h"

static uint32_t seed = 1;

static int roll(int sides)
{
	seed = seed * 1664525 + 1013904223;
	return (int)((seed >> 8) % (uint32_t)sides);
}

static struct picture speckled(int width, int height)
{
	struct picture picture = picture_make(width, height);

	for (int i = 0; i < 3 * width * height; i++)
		picture.rgb[i] = (uint8_t)(roll(12) ? 100 : 100 + roll(8));
	return picture;
}

static bool fits(const struct picture *frame, const struct picture *part, const bool *opaque,
    struct box at, int tolerance)
{
	for (int i = 0; i < part->width * part->height; i++)
		if (opaque[i] &&
		    pixel_distance(part->rgb + 3 * i,
			picture_row(frame, at.y + i / part->width) + 3 * (at.x + i % part->width)) >
			tolerance)
			return false;
	return true;
}

TEST(the_search_finds_what_a_plain_scan_does)
{
	size_t total = 0;

	for (int round = 0; round < 300; round++) {
		struct picture frame = speckled(10 + roll(30), 10 + roll(20));
		struct box box = { roll(5), roll(5), 1 + roll(6), 1 + roll(6) };
		struct picture part = picture_crop(&frame, box);
		bool opaque[36] = { false };
		int tolerance = roll(5);
		struct boxes expected = { 0 };

		for (int i = 0; i < box.width * box.height; i++)
			opaque[i] = i == 0 || roll(4);
		for (box.y = 0; box.y + box.height <= frame.height; box.y++)
			for (box.x = 0; box.x + box.width <= frame.width; box.x++)
				if (!boxes_meet(expected, box) &&
				    fits(&frame, &part, opaque, box, tolerance))
					boxes_add(&expected, box);
		struct pattern pattern = pattern_make(&part, opaque);
		struct boxes found =
		    pattern_find(&pattern, &frame, tolerance, (struct boxes){ 0 }, SIZE_MAX);

		assert_int_equal(found.count, expected.count);
		assert_memory_equal(found.items, expected.items, found.count * sizeof(box));
		assert_int_equal(pattern_nearest(&pattern, &frame, 0).distance, 0);
		total += found.count;
	}
	assert_true(total > 300);
}

TEST(a_pattern_larger_than_the_frame_is_nowhere)
{
	struct picture frame = speckled(2, 1), part = speckled(1, 2);
	struct pattern pattern = pattern_make(&part, (bool[]){ true, true });

	assert_int_equal(pattern_find(&pattern, &frame, 254, (struct boxes){ 0 }, 1).count, 0);
	assert_true(box_is_empty(pattern_nearest(&pattern, &frame, 0).box));
	assert_int_equal(pictures_compare(&frame, &part, 254).count, 2);
}

/* The text is cut at each slash into pieces, which lie side by side. */
static struct pieces pieces_of(const char *text)
{
	struct pieces pieces = { 0 };
	char *rest = copy_string(text);

	for (int x = 0; rest; x += 20)
		pieces_add(&pieces, strsep(&rest, "/"), (struct box){ x, 5, 10, 8 }, NULL);
	return pieces;
}

static size_t count(const char *phrase, const char *text, unsigned int rule)
{
	return words_find(pieces_of(text), phrase, rule).count;
}

TEST(a_loose_phrase_is_found_across_words_that_were_misread)
{
	struct pieces pieces = pieces_of("Fi|e/1O/saved");

	assert_true(box_equal(words_find(pieces, "file 10", LOOSE | MISREAD).items[0].box,
	    (struct box){ 0, 5, 30, 8 }));
	assert_true(box_equal(
	    words_find(pieces, "ave", LOOSE | MISREAD).items[0].box, (struct box){ 40, 5, 10, 8 }));
	assert_int_equal(words_find(pieces, "file 12", LOOSE | MISREAD).count, 0);
	assert_int_equal(count("Connected", "Disconnected", LOOSE), 1);
}

TEST(a_phrase_is_not_found_in_a_longer_word_or_number_nor_in_another_case)
{
	static const char *const pairs[][2] = { { "Connected", "Disconnected" },
		{ "connected", "Disconnected" }, { "Save", "Saved" }, { "Save", "save" },
		{ "Total: 10", "Total:/1050" }, { "Total: 10", "Total: 10.50" }, { "10", "10,000" },
		{ "50", "10.50" }, { "5", "-5" }, { "5", "x = −5" }, { "5", "0 .5" },
		{ "10", "1/0" }, { "can", "can't" }, { "caf", "café" }, { "cafe", "cafe\xcc\x81" },
		{ "вет", "Привет" }, { "there in", "therein" } };

	for (size_t i = 0; i < LENGTH(pairs); i++)
		if (count(pairs[i][0], pairs[i][1], 0) + count(pairs[i][0], pairs[i][1], MISREAD))
			fail_msg("found %s in %s", pairs[i][0], pairs[i][1]);
}

TEST(a_phrase_is_found_among_any_spaces_and_punctuation)
{
	static const char *const pairs[][2] = { { "Total: 10", "Total:/10." },
		{ "Total: 10", "Total:10" }, { "a b", "a\n\t b" }, { "a b", "a\xc2\xa0/b" },
		{ "Save", "(Save...)" }, { "5", "3-5" }, { "-5", "is -5" }, { "你好", "说你好吗" },
		{ "你好", "你/好" }, { "café", "cafe\xcc\x81" }, { "Name", "Name:Bob" } };

	for (size_t i = 0; i < LENGTH(pairs); i++)
		if (count(pairs[i][0], pairs[i][1], 0) != 1)
			fail_msg("did not find %s in %s", pairs[i][0], pairs[i][1]);
	assert_int_equal(count("OK", "OK/or/OK", 0), 2);
	assert_int_equal(count("File 10", "FiIe/1O", MISREAD), 1);
	assert_int_equal(count("File 10", "FiIe/1O", 0), 0);
}

TEST(a_phrase_does_not_run_on_into_a_control_that_is_elsewhere)
{
	struct pieces pieces = pieces_of("Total:");

	pieces_add(&pieces, "10", (struct box){ 20, 300, 10, 8 }, NULL);
	assert_int_equal(words_find(pieces, "Total: 10", SIDE_BY_SIDE).count, 0);
	assert_int_equal(count("Total: 10", "Total:/10", SIDE_BY_SIDE), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_search_finds_what_a_plain_scan_does),
		cmocka_unit_test(a_pattern_larger_than_the_frame_is_nowhere),
		cmocka_unit_test(a_loose_phrase_is_found_across_words_that_were_misread),
		cmocka_unit_test(
		    a_phrase_is_not_found_in_a_longer_word_or_number_nor_in_another_case),
		cmocka_unit_test(a_phrase_is_found_among_any_spaces_and_punctuation),
		cmocka_unit_test(a_phrase_does_not_run_on_into_a_control_that_is_elsewhere),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
