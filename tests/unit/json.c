#include "tests/unit/unit.h"

#include "lib/base/json.h"

static cJSON *parse(const char *text)
{
	return json_parse(text, strlen(text), NULL);
}

TEST(what_cjson_lets_through_is_refused)
{
	for (const char *const *bad =
		 WORDS("{\"a\":1,\"a\":2}", "[{\"b\":{\"a\":1,\"c\":0,\"a\":2}}]", "{} x",
		     "\"\\u0000\"", "\"\xff\"", "\"\\ud800\"", "\"\\udc00\\ud800\"", "\"a\tb\"",
		     "01", "1.", "-", "1e", "[1,]", "{\"a\"}", "True", "\"\\x\"", "\"", "");
	     *bad; bad++)
		assert_null(parse(*bad));
	assert_null(json_parse("{}\0", 3, NULL));
}

TEST(valid_text_is_printed_back)
{
	for (const char *const *good = WORDS("{\"a\":[1,-0.5,true,false,null,{}],\"A\":[]}",
		 "\"\\u001b\\\"\u00e9\"", "4294967296000");
	     *good; good++)
		assert_string_equal(json_compact(parse(*good)), *good);
	assert_string_equal(
	    json_compact(parse("[0e1, 1E999, \"\\ud83d\\ude00\"]")), "[0,null,\"\U0001f600\"]");
	assert_string_equal(json_indented(parse("{\"a\":[1],\"b\":{}}")),
	    "{\n  \"a\": [\n    1\n  ],\n  \"b\": {}\n}\n");
}

TEST(no_prefix_of_an_object_is_accepted)
{
	static const char whole[] = "{\"a\": [1.5e+3, \"\\u00e9\u00e9\\n\", null]}";

	for (size_t length = 0; length < strlen(whole); length++)
		assert_null(json_parse(memcpy(allocate(length, 1), whole, length), length, NULL));
	assert_non_null(parse(whole));
}

TEST(depth_is_limited)
{
	char text[2 * (JSON_DEPTH_LIMIT + 1)];

	memset(text, '[', sizeof(text) / 2);
	memset(text + sizeof(text) / 2, ']', sizeof(text) / 2);
	assert_null(json_parse(text, sizeof(text), NULL));
	assert_non_null(json_parse(text + 1, sizeof(text) - 2, NULL));
}

TEST(getters_match_case_and_type)
{
	const cJSON *object = parse("{\"Key\":1,\"big\":4007836800,\"half\":1.5,\"text\":\"7\"}");

	assert_null(json_get(object, "key"));
	assert_int_equal(json_integer(object, "big", 0), 4007836800);
	assert_int_equal(json_integer(object, "half", -1), -1);
	assert_int_equal(json_integer(object, "text", -1), -1);
	assert_null(json_string(NULL, "text"));
}

TEST(a_node_knows_its_line)
{
	static const char text[] = "{\n\"a\": [\n1,\r\n2],\n\n\"b\": 3}";
	const cJSON *root = parse(text);

	assert_int_equal(
	    json_line_of(text, strlen(text), root, json_first(json_get(root, "a"))->next), 4);
	assert_int_equal(json_line_of(text, strlen(text), root, json_get(root, "b")), 6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_cjson_lets_through_is_refused),
		cmocka_unit_test(valid_text_is_printed_back),
		cmocka_unit_test(no_prefix_of_an_object_is_accepted),
		cmocka_unit_test(depth_is_limited),
		cmocka_unit_test(getters_match_case_and_type),
		cmocka_unit_test(a_node_knows_its_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
