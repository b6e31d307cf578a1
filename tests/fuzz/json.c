#include "tests/fuzz/fuzz.h"

#include <string.h>

#include "lib/base/json.h"
#include "lib/base/text.h"

long accepted;
const struct seed seeds[] = {
	SEED(
	    "{\"a\": [1, -2.5e3, true, null, {}], \"b\\n\": \"\\u00e9\\ud83d\\ude00 \xc3\xa9\"}\n"),
	SEED("[[[[\"\\u001b[2J\\u202e\", 9007199254740993, false]]]]"),
	{ 0 },
};

static void require_inert(const char *text)
{
	uint32_t character;

	for (size_t left = strlen(text), size; left; text += size, left -= size)
		require((size = text_decode(text, left, &character)) && !text_is_active(character));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	struct json_error error;
	cJSON *value = json_parse((const char *)bytes, length, &error);

	if (!value) {
		require(error.problem && error.line >= 1 && error.line <= length + 1);
		return 0;
	}
	accepted++;
	require(text_valid_length((const char *)bytes, length) == length);
	char *text = json_compact(value);
	cJSON *again = json_parse(text, strlen(text), NULL);

	require_inert(text);
	require(again);
	char *text_again = json_compact(again);

	require(text_equal(text, text_again));
	cJSON_Delete(value);
	cJSON_Delete(again);
	free(text);
	free(text_again);
	return 0;
}
