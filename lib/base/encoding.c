#include "lib/base/encoding.h"

#include <stdbool.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/text.h"

static bool begins_with(const char *bytes, size_t length, const char *mark, size_t size)
{
	return length >= size && memcmp(bytes, mark, size) == 0;
}

/* How many units of that width have a NUL as their byte at offset. */
static size_t count_zeros(const char *bytes, size_t length, size_t width, size_t offset)
{
	size_t count = 0;

	for (size_t at = offset; at < length; at += width)
		count += bytes[at] == '\0';
	return count;
}

/* Such as no text has. A terminal's escape and the usual spacing are not among them. */
static bool has_control_bytes(const char *bytes, size_t length)
{
	for (size_t at = 0; at < length; at++)
		if ((unsigned char)bytes[at] < ' ' && bytes[at] &&
		    !strchr("\t\n\f\r\033", bytes[at]))
			return true;
	return false;
}

/* The highest byte of every unit is zero, the next nearly always, and the lowest hardly ever. */
static bool looks_like_utf32(const char *bytes, size_t length, bool big_endian)
{
	size_t units = length / 4;

	return units > 1 && length % 4 == 0 &&
	    count_zeros(bytes, length, 4, big_endian ? 0 : 3) == units &&
	    count_zeros(bytes, length, 4, big_endian ? 1 : 2) > units / 2 &&
	    count_zeros(bytes, length, 4, big_endian ? 3 : 0) <= units / 8;
}

/* In any script the spaces and line ends have a high byte of zero, and few characters a low one. */
static bool looks_like_utf16(const char *bytes, size_t length, bool big_endian)
{
	size_t high = count_zeros(bytes, length, 2, big_endian ? 0 : 1),
	       low = count_zeros(bytes, length, 2, big_endian ? 1 : 0);

	return length % 2 == 0 && high > 1 && high >= length / 32 && high > 8 * low;
}

const char *encoding_foreign(const char *bytes, size_t length)
{
	if (begins_with(bytes, length, "\xff\xfe\0\0", 4) ||
	    begins_with(bytes, length, "\0\0\xfe\xff", 4) ||
	    looks_like_utf32(bytes, length, false) || looks_like_utf32(bytes, length, true))
		return "UTF-32";
	if (begins_with(bytes, length, "\xff\xfe", 2) || begins_with(bytes, length, "\xfe\xff", 2))
		return "UTF-16";
	if (looks_like_utf16(bytes, length, false) || looks_like_utf16(bytes, length, true))
		return "UTF-16 without a byte-order mark";
	if (text_valid_length(bytes, length) == length || count_zeros(bytes, length, 1, 0) ||
	    has_control_bytes(bytes, length))
		return NULL;
	return "Latin-1 or a similar legacy encoding";
}

size_t encoding_faulty_line(const char *bytes, size_t length)
{
	size_t valid = text_valid_length(bytes, length), line = 1;

	for (size_t at = 0; at < valid && bytes[at]; at++)
		line += bytes[at] == '\n';
	return line;
}

void encoding_require_utf8(struct buffer text, const char *code, const char *what)
{
	const char *encoding = encoding_foreign(text.data, text.length);

	if (encoding)
		die(EXIT_USAGE, code,
		    "%s is not valid UTF-8 at line %zu, and seems to be in %s; %s", what,
		    encoding_faulty_line(text.data, text.length), encoding, ENCODING_ADVICE);
}
