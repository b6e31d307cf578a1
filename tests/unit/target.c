#include "tests/unit/unit.h"

#include "lib/command/command.h"
#include "lib/x11/target.h"

static struct window_choice choice(const char *const *words)
{
	struct arguments arguments = command_parse(VERB_WINDOWS, AS_TOOL, words);

	return choice_read(&arguments, "main");
}

static struct scene make_scene(void)
{
	static struct window windows[4];

	windows[0] = (struct window){ .id = 0x101,
		.role = ROLE_MAIN,
		.title = copy_string("Editor \u00e9"),
		.outline = { 0, 0, 100, 100 } };
	windows[1] = (struct window){ .id = 0x102,
		.role = ROLE_DIALOG,
		.title = copy_string("Save"),
		.outline = { 50, 50, 10, 10 } };
	windows[2] =
	    (struct window){ .id = 0x201, .role = ROLE_POPUP, .outline = { 55, 55, 10, 10 } };
	windows[3] = (struct window){
		.id = 0x103, .role = ROLE_POPUP, .screen = 1, .outline = { 0, 0, 100, 100 }
	};
	return (struct scene){ .windows = windows,
		.count = LENGTH(windows),
		.screen_count = 2,
		.client_mask = ~0xffU };
}

static uint32_t found(const char *const *words)
{
	struct window_choice wanted = choice(words);
	struct scene scene = make_scene();
	const struct window *window = target_find(&wanted, &scene);

	return window ? window->id : 0;
}

TEST(a_title_or_id_lifts_the_default_kind)
{
	assert_int_equal(found(WORDS("--")), 0x101);
	assert_int_equal(found(WORDS("--title", "Save")), 0x102);
	assert_int_equal(found(WORDS("--title", "Save", "--window-kind", "main")), 0);
	assert_int_equal(found(WORDS("--window", "0x201")), 0x201);
	assert_int_equal(found(WORDS("--window-kind", "popup", "--screen-number", "1")), 0x103);
	assert_int_equal(found(WORDS("--title", "^Editor .$")), 0x101);
}

TEST(the_first_rule_wins_and_a_defined_kind_has_no_other_members)
{
	assert_int_equal(found(WORDS("--define-kind", "main=SAVE")), 0x102);
	assert_int_equal(found(WORDS("--define-kind", "a=save", "--define-kind", "main=save")), 0);
	assert_int_equal(
	    found(WORDS("--define-kind", "main=save", "--window-kind", "other")), 0x101);
}

TEST(covers_are_above_and_on_the_same_screen)
{
	struct scene scene = make_scene();
	const struct window *windows = scene.windows;
	struct box spot = { 57, 57, 1, 1 };

	assert_ptr_equal(target_next_cover(&scene, &windows[0], spot, NULL), &windows[1]);
	assert_ptr_equal(target_next_cover(&scene, &windows[0], spot, &windows[1]), &windows[2]);
	assert_null(target_next_cover(&scene, &windows[2], spot, NULL));
	assert_null(target_next_cover(&scene, &windows[0], (struct box){ 49, 50, 1, 1 }, NULL));
	assert_false(target_owns_popup(&scene, &windows[0], &windows[2]));
	assert_true(target_owns_popup(&scene, &windows[0], &windows[3]));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_title_or_id_lifts_the_default_kind),
		cmocka_unit_test(the_first_rule_wins_and_a_defined_kind_has_no_other_members),
		cmocka_unit_test(covers_are_above_and_on_the_same_screen),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
