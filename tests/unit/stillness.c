#include "tests/unit/unit.h"

#include "lib/x11/stillness.h"

static const struct box cursor = { 10, 10, 8, 14 }, far_cursor = { 150, 70, 8, 14 };
static struct picture screen;
static struct stillness stillness;

static int begin(void **state)
{
	(void)state;
	screen = picture_make(200, 100);
	stillness = stillness_make(picture_make(200, 100), (struct boxes){ 0 });
	return 0;
}

static void paint(struct box box, int grey)
{
	for (int y = 0; y < box.height; y++)
		memset(picture_row(&screen, box.y + y) + 3 * box.x, grey, 3 * (size_t)box.width);
}

static bool changes(struct box box, int grey)
{
	paint(box, grey);
	return !box_is_empty(stillness_update(&stillness, &screen, 0, 0));
}

TEST(a_cursor_counts_once)
{
	assert_true(changes(cursor, 255));
	for (int i = 0; i < 6; i++)
		assert_false(changes(cursor, i % 2 ? 255 : 0));
}

TEST(two_cursors_may_blink_at_once)
{
	assert_true(changes(cursor, 255));
	assert_true(changes(far_cursor, 255));
	paint(cursor, 0);
	assert_false(changes(far_cursor, 0));
}

TEST(a_spinner_or_a_counter_is_a_change)
{
	for (int i = 1; i < 9; i++)
		assert_true(changes(cursor, i % 3 * 100));
}

TEST(a_large_flash_is_a_change)
{
	for (int i = 1; i < 5; i++)
		assert_true(changes((struct box){ 0, 0, 60, 14 }, i % 2 * 255));
}

TEST(a_thin_cursor_may_fade)
{
	struct box line = { 30, 10, 1, 17 };

	assert_true(changes(line, 255));
	for (int grey = 200; grey >= 0; grey -= 50)
		assert_false(changes(line, grey));
	assert_true(changes(box_shift(line, 1, 0), 255));
}

TEST(a_change_beside_a_blink_is_boxed_without_it)
{
	struct box word = { 100, 50, 50, 10 };

	assert_true(changes(cursor, 255));
	paint(cursor, 0);
	paint(word, 255);
	assert_true(box_equal(stillness_update(&stillness, &screen, 0, 0), word));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(a_cursor_counts_once, begin),
		cmocka_unit_test_setup(two_cursors_may_blink_at_once, begin),
		cmocka_unit_test_setup(a_spinner_or_a_counter_is_a_change, begin),
		cmocka_unit_test_setup(a_large_flash_is_a_change, begin),
		cmocka_unit_test_setup(a_thin_cursor_may_fade, begin),
		cmocka_unit_test_setup(a_change_beside_a_blink_is_boxed_without_it, begin),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
