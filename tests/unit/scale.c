/* The filter that makes a picture smaller. */
#include "lib/x11/picture.h"
#include "tests/unit/unit.h"

/* Picking the nearest pixel would give black and white bands. */
static void fine_stripes_become_grey(void **state)
{
	struct picture stripes = picture_make(300, 4);

	(void)state;
	for (int i = 0; i < 300 * 4 * 3; i++)
		stripes.rgb[i] = i / 3 % 2 ? 255 : 0;
	struct picture scaled = picture_scale(&stripes, 101, 2);

	for (int i = 5 * 3; i < 96 * 3; i++)
		assert_in_range(scaled.rgb[i], 120, 135);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(fine_stripes_become_grey) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
