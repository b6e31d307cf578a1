#include "tests/unit/unit.h"

#include "lib/session/credentials.h"

static bool suspect(const char *text)
{
	return text_suggests_credential((struct buffer){ copy_string(text), strlen(text), 0 });
}

TEST(a_value_for_a_credential_is_found_in_each_common_syntax)
{
	for (const char *const *text = WORDS("password=hunter2", "a\r\nDB_PASSWORD = 'x'\r\n",
		 "{\"api_key\": \"k\"}", "<password>p</password>", "token: abc", "bindpw s3cret\n",
		 "pref(\"mail.password\", \"p\");", "<a name=\"Password\" value=\"p\"/>",
		 "export AWS_SECRET_ACCESS_KEY=k", "proxy http://me:p@proxy:3128/", "password=no1",
		 "-----BEGIN EC PRIVATE KEY-----", "//registry/:_authToken=t");
	     *text; text++)
		if (!suspect(*text))
			fail_msg("missed in %s", *text);
}

TEST(prose_switches_and_empty_values_are_no_credentials)
{
	for (const char *const *text = WORDS("", "password", "# Ask for the password again\n",
		 "password=\n", "<password></password>", "savePassword = false", "\"token\": \"\"",
		 "<prop name=\"Password\" type=\"string\">", "<password>${env.P}</password>",
		 "passwordFormat=Hashed", "http://host:80/a@b", "ssh://git@host/");
	     *text; text++)
		if (suspect(*text))
			fail_msg("found in %s", *text);
}

TEST(stores_of_keys_are_known_by_name)
{
	assert_true(name_suggests_credential("server.KEY"));
	assert_true(name_suggests_credential("jmxremote.password"));
	assert_false(name_suggests_credential("keyboard.conf"));
	assert_false(name_suggests_credential("cacerts"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_value_for_a_credential_is_found_in_each_common_syntax),
		cmocka_unit_test(prose_switches_and_empty_values_are_no_credentials),
		cmocka_unit_test(stores_of_keys_are_known_by_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
