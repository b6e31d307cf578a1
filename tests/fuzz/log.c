#include "tests/fuzz/fuzz.h"

#include <string.h>

#include "lib/base/text.h"
#include "record/chain.h"

/* A fuzzer cannot guess a digest, so this stands for that of the line before. */
#define HEAD "@@"
#define LINE(seq, prev, rest)                                                                      \
	"{\"schema\":1,\"generation\":1,\"seq\":" seq ",\"prev\":" prev ",\"phase\":" rest "}\n"

long accepted;
const struct seed seeds[] = {
	SEED(LINE(
	    "1", "null", "\"intent\",\"attempt_id\":\"1.1\",\"note\":\"some text of the guest's\"")
		LINE("2", "\"" HEAD "\"", "\"observation\",\"note\":\"some more of it\"") LINE("3",
		    "\"" HEAD "\"", "\"outcome\",\"attempt_id\":\"1.1\",\"outcome\":\"refused\"")),
	{ 0 },
};

static struct buffer with_head(const char *line, size_t length, const char *head)
{
	const char *mark = memmem(line, length, HEAD, strlen(HEAD));
	struct buffer out = { 0 };

	buffer_append(&out, line, mark ? (size_t)(mark - line) : length);
	if (mark) {
		buffer_append_string(&out, head);
		buffer_append(
		    &out, mark + strlen(HEAD), length - (size_t)(mark - line) - strlen(HEAD));
	}
	return out;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	struct chain chain = { .generation = 1 };
	bool sound = true;
	int open = 0;

	for (const char *at = (const char *)bytes, *end = at + length, *next; at < end; at = next) {
		next = memchr(at, '\n', (size_t)(end - at));
		next = next ? next + 1 : end;
		struct buffer line = with_head(at, (size_t)(next - at), chain.head.text);
		struct digest before = chain.head;
		cJSON *entry;
		char *problem = chain_add(&chain, line.data, line.length, &entry);

		sound = sound && !problem;
		open += text_equal(json_string(entry, "phase"), "intent") -
		    text_equal(json_string(entry, "phase"), "outcome");
		require(!sound ||
		    (json_integer(entry, "seq", 0) == chain.lines &&
			open == (chain.open_attempt != NULL)));
		require(!sound || chain.lines == 1 ||
		    text_equal(json_string(entry, "prev"), before.text));
		cJSON_Delete(entry);
		free(problem);
		free(line.data);
	}
	accepted += sound;
	free(chain.open_attempt);
	return 0;
}
