#include "tests/fuzz/fuzz.h"

#include "lib/base/text.h"
#include "script/words.h"

long accepted;
const struct seed seeds[] = { SEED("type 'a b' \"c\\\"\" d\\ e # f\r\n"),
	SEED("type $'\\u001b\\n\\'' ''"), SEED("key \\\n -- \xc3\x89$'\\U0001f600'"), { 0 } };

/* Whatever was read is written on one inert line, and reads back the same. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	struct reader reader = { text_repair((const char *)bytes, length), 1 };
	struct list words = { 0 }, again = { 0 };

	if (words_read(&reader, &words) || !words.count)
		return 0;
	accepted++;
	reader.at = words_quote(words.items);
	require(text_equal(reader.at, text_inert(reader.at)));
	require(!words_read(&reader, &again) && !*reader.at && again.count == words.count);
	for (size_t i = 0; i < words.count; i++)
		require(text_equal(words.items[i], again.items[i]));
	return 0;
}
