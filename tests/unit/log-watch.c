#include "tests/unit/unit.h"

#include <sys/param.h>

#include "lib/session/log-watch.h"

/* How many bytes had been fed, in blocks of that size, when the text was seen; 0 for never. */
static size_t seen_after(const char *text, const char *stream, size_t block)
{
	struct log_watch watch;
	size_t seen = 0;

	log_watch_arm(&watch, text, strlen(text));
	for (size_t at = 0, length; (length = MIN(block, strlen(stream) - at)) > 0; at += length) {
		if (log_watch_feed(&watch, stream + at, length)) {
			assert_int_equal(seen, 0);
			seen = at + length;
		}
	}
	return seen;
}

TEST(a_text_is_seen_once_however_the_stream_is_cut)
{
	static const char stream[] = "(yes or (yes or no(yes or no) ...(yes or no) ";

	for (size_t block = 1; block < sizeof(stream); block++) {
		assert_int_equal(seen_after("(yes or no) ", stream, block),
		    MIN((30 + block - 1) / block * block, strlen(stream)));
		assert_int_equal(seen_after("(yes or no)!", stream, block), 0);
	}
}

TEST(what_came_before_the_watch_is_forgotten)
{
	struct log_watch watch;

	log_watch_arm(&watch, "abcd", 4);
	assert_false(log_watch_feed(&watch, "abc", 3));
	log_watch_arm(&watch, "abcd", 4);
	assert_false(log_watch_feed(&watch, "d", 1));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_text_is_seen_once_however_the_stream_is_cut),
		cmocka_unit_test(what_came_before_the_watch_is_forgotten),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
