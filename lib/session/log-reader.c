#include "lib/session/log-reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/session/log-parts.h"
#include "lib/session/session-folder.h"

enum { TAIL_LINES = 5, TAIL_BYTES = 1000 };

static void read_part(int folder, const char *path, const char *suffix, struct buffer *out)
{
	char *name = format("%s%s", path, suffix);

	if (!read_file(folder, name, LOG_LIMIT_MOST, out) && errno != ENOENT)
		die_system("cannot read %s", name);
	buffer_string(out);
	release(name);
}

struct buffer log_read_at(int folder, const char *path)
{
	struct buffer text = { 0 }, dropped = { 0 };

	read_part(folder, path, LOG_FIRST, &text);
	read_part(folder, path, LOG_DROPPED, &dropped);
	if (dropped.length)
		buffer_append_string(&text,
		    format("\n[xwitness: %lld bytes dropped]\n", strtoll(dropped.data, NULL, 10)));
	read_part(folder, path, LOG_PREVIOUS, &text);
	read_part(folder, path, "", &text);
	release(dropped.data);
	return text;
}

struct buffer log_read(int session_folder, int64_t generation, const char *name)
{
	return log_read_at(
	    session_folder, format(SESSION_LOGS "/%s/%s.log", generation_name(generation), name));
}

char *log_last_lines(struct buffer text)
{
	size_t end = text.length, lines = 0;

	while (end > 0 && strchr(" \r\n", text.data[end - 1]))
		end--;
	size_t start = end;

	while (start > 0 && end - start < TAIL_BYTES &&
	    (lines += text.data[start - 1] == '\n') < TAIL_LINES)
		start--;
	char *tail = text_repair(text.data + start, end - start), *kept = tail;

	/* A program on a terminal ends its lines with CRLF. */
	for (const char *at = tail; *at; at++)
		if (!text_starts_with(at, "\r\n"))
			*kept++ = *at;
	*kept = '\0';
	return tail;
}
