#include "tests/unit/unit.h"

#include "cli/configure/profile.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"

TEST(every_setting_of_a_profile_reaches_the_keeper)
{
	for (const struct field *field = profile_shape.fields; field->key; field++)
		if (!text_is_among(field->key, WORDS("schema", "options")) &&
		    !configuration_has_key(field->key) &&
		    !configuration_has_key(format("%s_ms", field->key)))
			fail_msg("the configuration has no member for \"%s\"", field->key);
}

TEST(a_budget_of_nothing_differs_from_no_budget)
{
	struct configuration *made = configuration_decode(NULL);

	made->max_actions = 0;
	const struct configuration *read = configuration_decode(configuration_encode(made));

	assert_int_equal(read->max_actions, 0);
	assert_int_equal(read->max_seconds_ms, UNSET);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_setting_of_a_profile_reaches_the_keeper),
		cmocka_unit_test(a_budget_of_nothing_differs_from_no_budget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
