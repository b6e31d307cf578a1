#include "agent/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/text.h"

/* For a sanitized build, which then checks for leaks. */
const int serves_many_requests = 1;

void lines_fill(struct lines *lines)
{
	static char block[1 << 16];
	ssize_t length = TEMP_FAILURE_RETRY(read(STDIN_FILENO, block, sizeof(block)));

	/* What is unread outlasts the request that is being served. */
	struct arena *current = arena_use(NULL);

	lines->ended = length <= 0;
	/* A last line need not have its newline. */
	if (lines->ended)
		buffer_append_string(&lines->unread, "\n");
	else
		buffer_append(&lines->unread, block, (size_t)length);
	arena_use(current);
}

static struct line parse(const char *text, size_t length)
{
	size_t mark = text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
	struct json_error error;
	cJSON *value = json_parse(text + mark, length - mark, &error);

	return (
	    struct line){ value, value ? NULL : format("the line is not JSON: %s", error.problem) };
}

bool lines_take(struct lines *lines, struct line *line)
{
	struct buffer *unread = &lines->unread;
	const char *newline;

	if (!unread->data)
		return false;
	while ((newline = memchr(
		    unread->data + lines->searched, '\n', unread->length - lines->searched))) {
		size_t length = (size_t)(newline - unread->data);
		bool too_long = lines->skipping || length > INPUT_LINE_LIMIT;
		bool blank = !too_long && strspn(unread->data, " \t\r") == length;

		if (!blank)
			*line = too_long ?
			    (struct line){ NULL, "the line is longer than the limit of 16 MiB" } :
			    parse(unread->data, length);
		unread->length -= length + 1;
		memmove(unread->data, newline + 1, unread->length + 1);
		lines->searched = lines->skipping = 0;
		if (!blank)
			return true;
	}
	if (unread->length > INPUT_LINE_LIMIT) {
		lines->skipping = true;
		unread->length = 0;
	}
	lines->searched = unread->length;
	return false;
}
