#include "tests/unit/unit.h"

#include <xkbcommon/xkbcommon.h>

#include "lib/x11/presses.h"

static const char *spell(const struct presses *presses)
{
	struct buffer spelled = { 0 };
	char name[64];

	for (size_t i = 0; i < presses->count; i++) {
		xkb_keysym_get_name(presses->items[i].keysym, name, sizeof(name));
		buffer_append_string(
		    &spelled, format("%s%s", name, presses->items[i].joined ? "+" : " "));
	}
	return buffer_string(&spelled);
}

static const char *chord(const char *text)
{
	struct presses presses = { 0 };
	struct list aliases = { 0 };

	LIST_ADD(&aliases, "clear-input=F10", "end=KP_End", "loop=loop");
	return presses_add_chord(&presses, text, &(struct key_names){ .aliases = aliases }) ?
	    "refused" :
	    spell(&presses);
}

TEST(separators_can_also_be_keys)
{
	assert_string_equal(chord("+"), "plus ");
	assert_string_equal(chord("-"), "minus ");
	assert_string_equal(chord("ctrl++"), "Control_L+plus ");
	assert_string_equal(chord("ctrl--"), "Control_L+minus ");
	assert_string_equal(chord("CTRL-shift+T"), "Control_L+Shift_L+t ");
}

TEST(aliases_win_and_may_have_dashes)
{
	assert_string_equal(chord("End"), "KP_End ");
	assert_string_equal(chord("ctrl-clear-input"), "Control_L+F10 ");
	assert_string_equal(chord("loop"), "refused");
}

TEST(case_matters_only_where_it_tells_keys_apart)
{
	assert_string_equal(chord("BACKSPACE"), "BackSpace ");
	assert_string_equal(chord("Eacute"), "Eacute ");
	assert_string_equal(chord("eacute"), "eacute ");
	assert_string_equal(chord("EuroSign"), chord("\u20ac"));
}

TEST(bad_chords_are_refused)
{
	for (const char *const *bad = WORDS(
		 "", "ctrl+", "a-b", "hello", "\xff", "\033", "VoidSymbol", "a+b+c+d+e+f+g+h+i");
	     *bad; bad++)
		assert_string_equal(chord(*bad), "refused");
}

TEST(each_kind_of_line_break_is_one_return)
{
	struct presses presses = { 0 };

	assert_null(presses_add_text(&presses, "\na\r\n\r\t\n", 7));
	assert_string_equal(spell(&presses), "Return a Return Return Tab Return ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(separators_can_also_be_keys),
		cmocka_unit_test(aliases_win_and_may_have_dashes),
		cmocka_unit_test(case_matters_only_where_it_tells_keys_apart),
		cmocka_unit_test(bad_chords_are_refused),
		cmocka_unit_test(each_kind_of_line_break_is_one_return),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
