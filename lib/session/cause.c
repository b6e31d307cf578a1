#include "lib/session/cause.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "lib/base/text.h"

enum { REACH = 65536, LINE_LIMIT = 600 };

/* How well a line states a cause. Toolkits warn of much that does no harm. */
enum weight { NO_CAUSE, WARNING, FAILURE };

bool cause_mentions(const char *line, const char *const *parts)
{
	while (*parts && !strcasestr(line, *parts))
		parts++;
	return *parts != NULL;
}

struct list cause_lines(struct buffer output)
{
	size_t length = MIN(output.length, REACH);
	struct list lines = text_lines(text_repair(output.data + output.length - length, length));

	for (size_t i = 0; i < lines.count; i++) {
		char *line = (char *)lines.items[i];
		size_t end = text_valid_length(line, strnlen(line, LINE_LIMIT));

		while (end > 0 && isspace((unsigned char)line[end - 1]))
			end--;
		line[end] = '\0';
	}
	return lines;
}

/* Frames are indented, or numbered; the rest is what runtimes and shells say after the cause. */
static bool is_trace(const char *line)
{
	return isspace((unsigned char)*line) || (*line == '#' && isdigit((unsigned char)line[1])) ||
	    text_starts_with(line, "note: ") || text_starts_with(line, "Aborted") ||
	    cause_mentions(line,
		WORDS("Traceback (", "backtrace:", "stack trace:", "handling of the above",
		    "The above exception", "core dumped", "] Error "));
}

static enum weight weigh(const char *line)
{
	if (is_trace(line) ||
	    !cause_mentions(line,
		WORDS("error", "exception", "fatal", "fail", "panic", "cannot", "can't",
		    "could not", "couldn't", "unable to", "not found", "no such", "denied",
		    "refused", "read-only", "invalid", "unknown", "unrecognized", "missing",
		    "not supported", "bad command", "bad option", "illegal option")))
		return NO_CAUSE;
	return cause_mentions(line, WORDS("warning", "-Message:", "Fontconfig error", "ALSA lib")) ?
	    WARNING :
	    FAILURE;
}

static bool same_speaker(const char *left, const char *right)
{
	size_t length = strcspn(left, " ");

	return strcspn(right, " ") == length && strncmp(left, right, length) == 0;
}

const char *cause_find(struct list lines)
{
	enum weight best = NO_CAUSE;
	size_t found = 0;

	for (size_t i = 0; i < lines.count; i++)
		if (weigh(lines.items[i]) >= MAX(best, WARNING))
			best = weigh(lines.items[found = i]);
	/* A warning that other words follow is unlikely to have been the end. */
	if (best == NO_CAUSE || (best == WARNING && found + 1 < lines.count))
		return NULL;
	/* Of several lines from one source, as in Maven's [ERROR], the first has the substance. */
	while (found > 0 && weigh(lines.items[found - 1]) == best &&
	    same_speaker(lines.items[found - 1], lines.items[found]))
		found--;
	const char *line = lines.items[found];

	/* Rust puts the message on the next line. */
	if (line[strlen(line) - 1] == ':' && found + 1 < lines.count)
		return format("%s %s", line, lines.items[found + 1]);
	return line;
}
