#include "tests/unit/unit.h"

#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

TEST(every_character_survives_encoding)
{
	struct buffer bytes = { 0 };
	uint32_t decoded;

	for (uint32_t character = 0; character <= 0x10ffff; character++) {
		bool surrogate = character >= 0xd800 && character <= 0xdfff;

		bytes.length = 0;
		text_encode(&bytes, character);
		assert_int_equal(
		    text_decode(bytes.data, bytes.length, &decoded), surrogate ? 0 : bytes.length);
		assert_true(surrogate || decoded == character);
	}
}

TEST(malformed_utf8_is_invalid)
{
	for (const char *const *bad = WORDS("\x80", "\xc0\xaf", "\xe0\x80\xaf", "\xc3", "\xe2\x82",
		 "\xf4\x90\x80\x80", "\xf8\x88\x80\x80\x80", "\xc3(");
	     *bad; bad++)
		assert_int_equal(text_valid_length(*bad, strlen(*bad)), 0);
	assert_string_equal(text_repair("a\xff\0b", 4), "a\ufffd\ufffdb");
}

TEST(active_characters_are_spelled_out)
{
	assert_string_equal(
	    text_inert("a\033\n\x7f\xc2\x9b\xff\u00e9"), "a\\u001b\\n\\u007f\\u009b\\xff\u00e9");
	assert_string_equal(text_json_string("\"\\\t\xff\u2028"), "\"\\\"\\\\\\t\\ufffd\\u2028\"");
}

static const char *as_saved(const char *bytes, size_t length)
{
	struct buffer text = { 0 };

	buffer_append(&text, bytes, length);
	text_from_saved_file(&text);
	return text_valid_length(text.data, text.length) == text.length ? text.data : "invalid";
}

TEST(saved_files_become_utf8)
{
	assert_string_equal(as_saved("\xef\xbb\xbfx", 4), "x");
	assert_string_equal(as_saved("\xff\xfex\0\x3d\xd8\0\xde", 8), "x\U0001f600");
	assert_string_equal(as_saved("\xfe\xff\0x\0\xe9", 6), "x\u00e9");
	assert_string_equal(as_saved("\xff\xfe\x3d\xd8x\0", 6), "invalid");
	assert_string_equal(as_saved("\xff\xfex", 3), "invalid");
	assert_string_equal(as_saved("", 0), "");
}

TEST(numbers_are_strict)
{
	int64_t value;
	int pair[2];

	assert_true(parse_integer("010", 0, 99, &value) && value == 10);
	assert_true(parse_integer("0x1F", 0, 99, &value) && value == 31);
	for (const char *const *bad =
		 WORDS("", " 1", "+1", "1 ", "1.0", "100", "-1", "0x", "99999999999999999999");
	     *bad; bad++)
		assert_false(parse_integer(*bad, 0, 99, &value));
	assert_true(parse_integers("0x10", 'x', 2, pair) && pair[0] == 0 && pair[1] == 10);
	assert_false(parse_integers("1x2x", 'x', 2, pair));
	assert_int_equal(require_seconds("time", "1.25"), 1250);
}

TEST(a_path_is_within_whole_components_only)
{
	assert_true(path_within("/usr/bin", "/usr") && path_within("/usr", "/usr") &&
	    path_within("/usr", "/"));
	assert_false(path_within("/usr2", "/usr") || path_within("/", "/usr"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_character_survives_encoding),
		cmocka_unit_test(malformed_utf8_is_invalid),
		cmocka_unit_test(active_characters_are_spelled_out),
		cmocka_unit_test(saved_files_become_utf8),
		cmocka_unit_test(numbers_are_strict),
		cmocka_unit_test(a_path_is_within_whole_components_only),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
