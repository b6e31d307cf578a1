#include "tests/unit/unit.h"

#include "lib/session/cause.h"

static const char *cause_of(const char *text)
{
	return cause_find(cause_lines((struct buffer){ copy_string(text), strlen(text), 0 }));
}

TEST(the_cause_is_taken_and_not_the_trace_around_it)
{
	assert_string_equal(
	    cause_of("Exception in thread \"main\" Outer\n\tat A.fail(A.java:1)\n"
		     "Caused by: java.io.IOException: gone\r\n\tat B.error\n\t... 9 more\n"),
	    "Caused by: java.io.IOException: gone");
	assert_string_equal(cause_of("Traceback (most recent call last):\n  File \"a\"\n"
				     "    fail()\nKeyError: 'k'\n"),
	    "KeyError: 'k'");
	assert_string_equal(
	    cause_of("Error: Cannot find module 'm'\n    at load\n}\n\nNode.js v20\n"),
	    "Error: Cannot find module 'm'");
	assert_string_equal(cause_of("thread 'main' panicked at a.rs:2:5:\nno luck\nnote: run with "
				     "RUST_BACKTRACE=1 on failure\n"),
	    "thread 'main' panicked at a.rs:2:5: no luck");
	assert_string_equal(
	    cause_of("[INFO] BUILD FAILURE\n[ERROR] no pom\n[ERROR] \n[ERROR] See more\n"),
	    "[ERROR] no pom");
	assert_string_equal(cause_of("cc: fatal: no a.c\nmake: *** [Makefile:2: a] Error 1\n"),
	    "cc: fatal: no a.c");
}

TEST(a_warning_is_the_cause_only_as_the_last_word)
{
	assert_string_equal(cause_of("app: cannot read x\nGtk-WARNING: failed to load a theme\n"),
	    "app: cannot read x");
	assert_string_equal(
	    cause_of("Gtk-WARNING: cannot open display\n"), "Gtk-WARNING: cannot open display");
	assert_null(cause_of("Gtk-WARNING: failed to load a theme\nbye\n"));
	assert_null(cause_of("all is well\n \n"));
	assert_null(cause_of(""));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_cause_is_taken_and_not_the_trace_around_it),
		cmocka_unit_test(a_warning_is_the_cause_only_as_the_last_word),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
