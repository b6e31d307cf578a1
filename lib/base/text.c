#include "lib/base/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REPLACEMENT = 0xfffd };

bool text_equal(const char *left, const char *right)
{
	return left && right && strcmp(left, right) == 0;
}

bool text_is_among(const char *text, const char *const *others)
{
	while (*others && !text_equal(text, *others))
		others++;
	return *others != NULL;
}

bool text_starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

struct list text_lines(char *text)
{
	struct list lines = { 0 };

	for (const char *line; (line = strsep(&text, "\n"));)
		if (*line)
			list_add(&lines, line);
	return lines;
}

size_t text_decode(const char *text, size_t length, uint32_t *character)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;

	*character = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || size > length)
		return 0;
	uint32_t value = bytes[0] & (0x7fU >> size);
	for (size_t i = 1; i < size; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		value = value << 6 | (bytes[i] & 0x3fU);
	}
	if (value < smallest[size] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
		return 0;
	*character = value;
	return size;
}

void text_encode(struct buffer *out, uint32_t character)
{
	static const unsigned char lead[] = { 0, 0, 0xc0, 0xe0, 0xf0 };
	size_t size = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
	unsigned char bytes[4];

	for (size_t i = size - 1; i > 0; i--, character >>= 6)
		bytes[i] = (unsigned char)(0x80 | (character & 0x3f));
	bytes[0] = (unsigned char)(lead[size] | character);
	buffer_append(out, bytes, size);
}

size_t text_valid_length(const char *text, size_t length)
{
	size_t at = 0, size;
	uint32_t character;

	while (at < length && (size = text_decode(text + at, length - at, &character)))
		at += size;
	return at;
}

char *text_repair(const char *text, size_t length)
{
	struct buffer out = { 0 };
	size_t good = strnlen(text, text_valid_length(text, length));

	buffer_append(&out, text, good);
	for (size_t at = good; at < length;) {
		uint32_t character;
		size_t size = text_decode(text + at, length - at, &character);

		text_encode(&out, size && character ? character : REPLACEMENT);
		at += size ? size : 1;
	}
	return buffer_string(&out);
}

bool text_is_active(uint32_t character)
{
	return character < 0x20 || (character >= 0x7f && character <= 0x9f) ||
	    (character >= 0x2028 && character <= 0x202e) ||
	    (character >= 0x2066 && character <= 0x2069);
}

static void append_escaped(struct buffer *out, const char *text, bool json)
{
	for (size_t at = 0, length = strlen(text); at < length;) {
		size_t plain = at;

		while (text[plain] >= ' ' && text[plain] <= '~' && text[plain] != '"' &&
		    text[plain] != '\\')
			plain++;
		buffer_append(out, text + at, plain - at);
		if ((at = plain) == length)
			break;
		uint32_t character;
		size_t size = text_decode(text + at, length - at, &character);
		char spelled[16] = "";

		if (!size && json)
			snprintf(spelled, sizeof(spelled), "\\u%04x", REPLACEMENT);
		else if (!size)
			snprintf(spelled, sizeof(spelled), "\\x%02x", character);
		else if (character == '\n' || character == '\t')
			snprintf(spelled, sizeof(spelled), "\\%c", character == '\n' ? 'n' : 't');
		else if (text_is_active(character))
			snprintf(spelled, sizeof(spelled), "\\u%04x", character);
		else if (json && (character == '"' || character == '\\'))
			snprintf(spelled, sizeof(spelled), "\\%c", (char)character);
		if (*spelled)
			buffer_append_string(out, spelled);
		else
			buffer_append(out, text + at, size);
		at += size ? size : 1;
	}
}

char *text_inert(const char *text)
{
	struct buffer out = { 0 };

	append_escaped(&out, text, false);
	return buffer_string(&out);
}

void text_append_json_string(struct buffer *out, const char *text)
{
	buffer_append(out, "\"", 1);
	append_escaped(out, text, true);
	buffer_append(out, "\"", 1);
}

char *text_json_string(const char *text)
{
	struct buffer out = { 0 };

	text_append_json_string(&out, text);
	return out.data;
}

static uint32_t utf16_unit(const char *text, bool big_endian)
{
	const unsigned char *bytes = (const unsigned char *)text;

	return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

/* With a lone surrogate, half a unit or a NUL it is left as it is, for the caller to refuse. */
static void convert_utf16(struct buffer *text, bool big_endian)
{
	struct buffer out = { 0 };
	size_t at = 2;

	for (; at + 2 <= text->length; at += 2) {
		uint32_t unit = utf16_unit(text->data + at, big_endian);
		uint32_t next =
		    at + 4 <= text->length ? utf16_unit(text->data + at + 2, big_endian) : 0;

		if ((unit & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
			unit = 0x10000 + ((unit & 0x3ff) << 10 | (next & 0x3ff));
			at += 2;
		}
		text_encode(&out, unit);
	}
	if (at < text->length || strlen(buffer_string(&out)) < out.length ||
	    text_valid_length(out.data, out.length) < out.length) {
		release(out.data);
		return;
	}
	release(text->data);
	*text = out;
}

void text_from_saved_file(struct buffer *text)
{
	const char *start = buffer_string(text);

	if (text_starts_with(start, "\xef\xbb\xbf")) {
		text->length -= 3;
		memmove(text->data, start + 3, text->length + 1);
	} else if (text_starts_with(start, "\xff\xfe") || text_starts_with(start, "\xfe\xff")) {
		convert_utf16(text, *start == '\xfe');
	}
}

bool text_is_file_name(const char *name)
{
	return *name && !strchr(name, '/') && !text_equal(name, ".") && !text_equal(name, "..") &&
	    strlen(name) <= NAME_MAX;
}

bool text_is_plain_name(const char *name)
{
	char *inert = text_inert(name);
	bool plain = *name && *name != '.' && *name != '-' && strlen(name) <= PLAIN_NAME_LIMIT &&
	    !strchr(name, '/') && text_equal(inert, name);

	release(inert);
	return plain;
}

/* Levenshtein distance, ignoring case. */
static size_t distance(const char *left, const char *right)
{
	size_t width = strlen(right), *row = allocate(width + 1, sizeof(*row));

	for (size_t j = 0; j <= width; j++)
		row[j] = j;
	for (; *left; left++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= width; j++) {
			bool differ =
			    tolower((unsigned char)*left) != tolower((unsigned char)right[j - 1]);
			size_t replaced = diagonal + differ;
			size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;

			diagonal = row[j];
			row[j] = replaced < shifted ? replaced : shifted;
		}
	}
	size_t result = row[width];
	release(row);
	return result;
}

const char *text_nearest(const char *word, const char *const *candidates)
{
	const char *nearest = NULL;
	size_t length = strlen(word), best = length < 4 ? 2 : length < 9 ? 3 : 4;

	for (; candidates && *candidates && length <= PLAIN_NAME_LIMIT; candidates++) {
		bool abbreviates = length >= 3 && strncasecmp(*candidates, word, length) == 0;
		size_t steps = abbreviates ? 1 : distance(word, *candidates);

		if (steps < best) {
			best = steps;
			nearest = *candidates;
		}
	}
	return nearest;
}

struct buffer text_for_terminal(struct buffer text)
{
	struct buffer shown = { 0 };

	for (char *line = text.data, *end = line + text.length; line < end;) {
		const char *newline = memchr(line, '\n', (size_t)(end - line));
		size_t length = (size_t)((newline ? newline : end) - line);

		buffer_append_string(&shown,
		    text_inert(text_repair(line, length - (length && line[length - 1] == '\r'))));
		buffer_append_string(&shown, "\n");
		line += length + 1;
	}
	return shown;
}
