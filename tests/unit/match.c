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

TEST(a_phrase_is_found_across_words_that_were_misread)
{
	cJSON *words = json_array();

	for (int i = 0; i < 3; i++)
		json_set_string(json_append(words, box_json((struct box){ 20 * i, 5, 10, 8 })),
		    "text", WORDS("Fi|e", "1O", "saved")[i]);
	assert_true(box_equal(words_find(words, "file 10"), (struct box){ 0, 5, 30, 8 }));
	assert_true(box_equal(words_find(words, "ave"), (struct box){ 40, 5, 10, 8 }));
	assert_true(box_is_empty(words_find(words, "file 12")));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_search_finds_what_a_plain_scan_does),
		cmocka_unit_test(a_pattern_larger_than_the_frame_is_nowhere),
		cmocka_unit_test(a_phrase_is_found_across_words_that_were_misread),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
