#include "shims/mismatch.h"

#include <X11/Xproto.h>
#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "shims/relay.h"

enum { HEADER = 4, ROWS = 8, REPORT_LIMIT = 3 };

/* Built by hand, since stdio may lock or allocate. What does not fit is dropped. */
struct line {
	char text[500];
	size_t length;
};

static void add(struct line *line, const char *text)
{
	while (*text && line->length < sizeof(line->text) - 1)
		line->text[line->length++] = *text++;
}

static void add_number(struct line *line, size_t number)
{
	char digits[24] = "", *first = digits + sizeof(digits) - 1;

	do
		*--first = (char)('0' + number % 10);
	while (number /= 10);
	add(line, first);
}

static void add_key(struct line *line, unsigned char code)
{
	static const char digits[] = "0123456789abcdef";

	add(line, (char[]){ ' ', digits[code >> 4], digits[code & 15], '\0' });
}

static void print(struct line *line)
{
	int cause = errno;

	line->text[line->length++] = '\n';
	relay_say(line->text, line->length);
	errno = cause;
}

struct row {
	const char *name;
	const unsigned char *keys;
	size_t width;
};

/* Lists the keys of one that other lacks, and returns whether there are any. */
static bool add_surplus(struct line *line, const char *wording, struct row one, struct row other)
{
	bool any = false;

	for (size_t i = 0; i < one.width; i++) {
		if (!one.keys[i] || memchr(other.keys, one.keys[i], other.width))
			continue;
		if (!any) {
			add(line, "; ");
			add(line, one.name);
			add(line, wording);
		}
		any = true;
		add_key(line, one.keys[i]);
	}
	return any;
}

static void add_difference(struct line *line, struct row sent, struct row pinned)
{
	bool lacks = add_surplus(line, " lacks", pinned, sent);
	bool exceeds = add_surplus(line, " also has", sent, pinned);
	size_t common = sent.width < pinned.width ? sent.width : pinned.width;

	if (lacks || exceeds || memcmp(sent.keys, pinned.keys, common) == 0)
		return;
	add(line, "; ");
	add(line, sent.name);
	add(line, " is in the order");
	for (size_t i = 0; i < sent.width; i++)
		if (sent.keys[i])
			add_key(line, sent.keys[i]);
}

/* shared is the length of a write that held other requests too, or 0. */
static void report_map(const unsigned char *rows, size_t width, size_t shared)
{
	static const char *const names[ROWS] = { "shift", "lock", "control", "mod1", "mod2", "mod3",
		"mod4", "mod5" };
	static atomic_uint reports;
	struct line line = { .length = 0 };

	if (reports >= REPORT_LIMIT)
		return;
	reports++;
	add(&line, "genera-x11: unmatched SetModifierMapping of ");
	add_number(&line, HEADER + ROWS * width);
	add(&line, " bytes, where the pinned one has ");
	add_number(&line, HEADER + sizeof(legacy_map));
	if (shared) {
		add(&line, "; it came with other requests, in a write of ");
		add_number(&line, shared);
	}
	for (size_t i = 0; i < ROWS; i++)
		add_difference(&line, (struct row){ names[i], rows + i * width, width },
		    (struct row){ names[i], legacy_map[i], LEGACY_KEYS_PER_MODIFIER });
	print(&line);
}

static void report_grab(size_t length)
{
	static atomic_uint reports;
	struct line line = { .length = 0 };

	if (reports >= REPORT_LIMIT)
		return;
	reports++;
	add(&line, "genera-x11: unmatched GrabServer in a write of ");
	add_number(&line, length);
	add(&line, " bytes, where the pinned write has it and GetModifierMapping alone");
	print(&line);
}

void mismatch_report_map(const unsigned char *rows, size_t width)
{
	report_map(rows, width, 0);
}

void mismatch_report_write(const unsigned char *bytes, size_t length)
{
	for (size_t at = 0, size; length - at >= HEADER; at += size) {
		const unsigned char *request = bytes + at;

		size = 4 * (size_t)(request[2] | request[3] << 8);
		if (size == 0 || size > length - at)
			return;
		if (request[0] == X_GrabServer && size == HEADER)
			report_grab(length);
		if (request[0] == X_SetModifierMapping &&
		    size == HEADER + ROWS * (size_t)request[1])
			report_map(request + HEADER, request[1], size < length ? length : 0);
	}
}
