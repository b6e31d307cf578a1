/* The model's view of the screen. */
#include "agent/view.h"
#include "tests/unit/unit.h"

static void sizes_keep_to_the_vendors_limits(void **state)
{
	(void)state;
	for (int width = 100; width <= 8000; width += 317) {
		for (int height = 100; height <= 8000; height += 211) {
			struct size size = size_for_models((struct size){ width, height });

			assert_in_range(size.width, 1, width < 1568 ? width : 1568);
			assert_in_range(size.height, 1, height < 1568 ? height : 1568);
			assert_in_range(
			    (size.width + 27) / 28 * ((size.height + 27) / 28), 1, 1568);
		}
	}
	assert_int_equal(size_for_models((struct size){ 1024, 768 }).width, 1024);
}

static void every_shown_point_comes_back(void **state)
{
	const struct view view = { { 1920, 1080 }, { 1456, 819 } };

	(void)state;
	for (int x = 0; x < view.shown.width; x++) {
		struct point shown = { x, x % view.shown.height },
			     native = view_to_native(&view, shown),
			     back = view_to_shown(&view, native);

		assert_in_range(native.x, 0, view.native.width - 1);
		assert_in_range(native.y, 0, view.native.height - 1);
		assert_memory_equal(&back, &shown, sizeof(shown));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(sizes_keep_to_the_vendors_limits),
		cmocka_unit_test(every_shown_point_comes_back) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
