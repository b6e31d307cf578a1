#include "tests/unit/unit.h"

#include "script/record/manuscript.h"

static bool permits(const char *const *words)
{
	struct list line = { 0 };

	list_extend(&line, words);
	return manuscript_permits(line, "ours/1.png", &(bool){ false });
}

TEST(a_scribe_cannot_make_a_script_reach_the_host)
{
	assert_true(permits(WORDS("mouse", "click", "--image", "ours/1.png")));
	assert_true(permits(WORDS("expect", "image", "ours/1.png", "--region", "0,0,9,9")));
	assert_true(permits(WORDS("type", "--", "--file")));
	assert_false(permits(WORDS("with", "true")));
	assert_false(permits(WORDS("put", "notes")));
	assert_false(permits(WORDS("type", "--file", "notes")));
	assert_false(permits(WORDS("mouse", "click", "--image", "other.png")));
	assert_false(permits(WORDS("expect", "image", "other.png")));
	assert_false(permits(WORDS("expect", "tree", "notes")));
	assert_false(permits(NULL));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_scribe_cannot_make_a_script_reach_the_host),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
