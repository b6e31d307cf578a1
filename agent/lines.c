#include "agent/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/text.h"

/* Of each end of a line that is too long, since a request's id is at one or the other. */
enum { END_KEPT = 4096 };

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

static struct line copy_line(const char *text, size_t length, bool too_long)
{
	size_t mark = text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
	struct line line = { .too_long = too_long };

	buffer_append(&line.text, text + mark, length - mark);
	return line;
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
			*line = copy_line(unread->data, length, too_long);
		unread->length -= length + 1;
		memmove(unread->data, newline + 1, unread->length + 1);
		lines->searched = lines->skipping = 0;
		if (!blank)
			return true;
	}
	if (unread->length > INPUT_LINE_LIMIT) {
		lines->skipping = true;
		memmove(unread->data + END_KEPT, unread->data + unread->length - END_KEPT,
		    END_KEPT + 1);
		unread->length = 2 * END_KEPT;
	}
	lines->searched = unread->length;
	return false;
}
