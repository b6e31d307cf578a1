/* The guard in front of cJSON's parser, which accepts too much and cannot say what is wrong. */
#include "lib/base/json.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/encoding.h"
#include "lib/base/text.h"

struct scanner {
	const char *at, *end;
	size_t line;
	const char *problem;
	/* Counts values as they begin; scanning stops at the one numbered wanted, from 1. */
	size_t values, wanted;
};

static bool scan_value(struct scanner *scanner, int depth);

static int peek(const struct scanner *scanner)
{
	return scanner->at < scanner->end ? (unsigned char)*scanner->at : -1;
}

static bool accept(struct scanner *scanner, const char *word)
{
	size_t length = strlen(word);

	if ((size_t)(scanner->end - scanner->at) < length || memcmp(scanner->at, word, length) != 0)
		return false;
	scanner->at += length;
	return true;
}

static bool fail(struct scanner *scanner, const char *problem)
{
	scanner->problem = problem;
	return false;
}

/* Names the usual slips before falling back on what the grammar wanted. */
static bool unexpected(struct scanner *scanner, const char *expectation)
{
	if (peek(scanner) < 0)
		return fail(scanner, "the text ends too soon; is a closing bracket missing?");
	if (peek(scanner) == '/' || peek(scanner) == '#')
		return fail(scanner, "JSON has no comments; remove this one");
	if (peek(scanner) == '\'' || accept(scanner, "\u201c") || accept(scanner, "\u201d"))
		return fail(scanner, "strings need straight double quotes");
	return fail(scanner, expectation);
}

static void skip_space(struct scanner *scanner)
{
	for (int next;
	     (next = peek(scanner)) == ' ' || next == '\n' || next == '\t' || next == '\r';
	     scanner->at++)
		scanner->line += next == '\n';
}

static bool scan_digits(struct scanner *scanner)
{
	const char *start = scanner->at;

	while (isdigit(peek(scanner)))
		scanner->at++;
	return scanner->at > start;
}

static bool scan_number(struct scanner *scanner)
{
	accept(scanner, "-");
	bool valid = accept(scanner, "0") ?
	    !isalnum(peek(scanner)) || tolower(peek(scanner)) == 'e' :
	    scan_digits(scanner);

	if (valid && accept(scanner, "."))
		valid = scan_digits(scanner);
	if (valid && (accept(scanner, "e") || accept(scanner, "E"))) {
		if (!accept(scanner, "+"))
			accept(scanner, "-");
		valid = scan_digits(scanner);
	}
	return valid || fail(scanner, "numbers are written in decimal, without leading zeros");
}

/* The value of \uXXXX at the scanner, or -1. */
static long scan_unit(struct scanner *scanner)
{
	char digits[5] = "";

	if (!accept(scanner, "\\u"))
		return -1;
	for (int i = 0; i < 4; i++) {
		if (!isxdigit(peek(scanner)))
			return -1;
		digits[i] = *scanner->at++;
	}
	return strtol(digits, NULL, 16);
}

static bool scan_escape(struct scanner *scanner)
{
	if (scanner->end - scanner->at >= 2 && scanner->at[1] &&
	    strchr("\"\\/bfnrt", scanner->at[1])) {
		scanner->at += 2;
		return true;
	}
	long unit = scan_unit(scanner);

	if (unit < 0)
		return fail(scanner, "unknown escape; write \\\\ for a backslash");
	if (unit == 0)
		return fail(scanner, "a string cannot hold \\u0000");
	if ((unit & 0xf800) != 0xd800)
		return true;
	long low = unit < 0xdc00 ? scan_unit(scanner) : -1;

	return (low >= 0xdc00 && low <= 0xdfff) || fail(scanner, "half of a surrogate pair");
}

/* Passes over ordinary ASCII, which is nearly all that there is. True if the string ends after
 * that. */
static bool scan_to_quote(struct scanner *scanner)
{
	const char *at = scanner->at;

	while (at < scanner->end && (signed char)*at >= ' ' && *at != '"' && *at != '\\')
		at++;
	scanner->at = at;
	return accept(scanner, "\"");
}

static bool scan_string(struct scanner *scanner)
{
	for (scanner->at++; !scan_to_quote(scanner);) {
		uint32_t character;
		size_t size;

		if (peek(scanner) < 0 || peek(scanner) == '\n' || peek(scanner) == '\r')
			return fail(scanner, "a string is not closed; add the missing quote");
		if (peek(scanner) < ' ')
			return fail(scanner, "a control character in a string; write a tab as \\t");
		if (peek(scanner) == '\\') {
			if (!scan_escape(scanner))
				return false;
			continue;
		}
		size = text_decode(scanner->at, (size_t)(scanner->end - scanner->at), &character);
		if (!size)
			return fail(scanner, "invalid UTF-8; save the file as UTF-8");
		scanner->at += size;
	}
	return true;
}

static bool scan_key(struct scanner *scanner)
{
	if (peek(scanner) != '"')
		return unexpected(scanner, "expected a key in double quotes");
	if (!scan_string(scanner))
		return false;
	skip_space(scanner);
	return accept(scanner, ":") || unexpected(scanner, "expected : after the key");
}

static bool scan_container(struct scanner *scanner, int depth)
{
	bool object = *scanner->at++ == '{';
	const char *closer = object ? "}" : "]";

	if (depth == JSON_DEPTH_LIMIT)
		return fail(scanner, "nested deeper than the limit of 32");
	skip_space(scanner);
	if (accept(scanner, closer))
		return true;
	for (;;) {
		if ((object && !scan_key(scanner)) || !scan_value(scanner, depth + 1))
			return false;
		skip_space(scanner);
		if (accept(scanner, closer))
			return true;
		if (!accept(scanner, ","))
			return unexpected(scanner, "a comma or a closing bracket is missing");
		size_t comma_line = scanner->line;

		skip_space(scanner);
		if (peek(scanner) == *closer) {
			scanner->line = comma_line;
			return fail(scanner, "a comma after the last item; remove it");
		}
	}
}

static bool scan_value(struct scanner *scanner, int depth)
{
	skip_space(scanner);
	if (++scanner->values == scanner->wanted)
		return false;
	int next = peek(scanner);

	if (next == '{' || next == '[')
		return scan_container(scanner, depth);
	if (next == '"')
		return scan_string(scanner);
	if (next == '-' || isdigit(next))
		return scan_number(scanner);
	return accept(scanner, "true") || accept(scanner, "false") || accept(scanner, "null") ||
	    unexpected(
		scanner, "expected a value; quote text, and write true or false in lower case");
}

/* Counts the values up to and including node, in the order in which the scanner meets them. */
static bool count_until(const cJSON *value, const cJSON *node, size_t *count)
{
	++*count;
	if (value == node)
		return true;
	json_each (item, value)
		if (count_until(item, node, count))
			return true;
	return false;
}

size_t json_line_of(const char *text, size_t length, const cJSON *root, const cJSON *node)
{
	struct scanner scanner = { .at = text, .end = text + length, .line = 1 };

	count_until(root, node, &scanner.wanted);
	scan_value(&scanner, 0);
	return scanner.line;
}

/* The last member of object with a key that another has too, or NULL. */
static const cJSON *repeated_member(const cJSON *object)
{
	struct list keys = { 0 };
	const cJSON *repeated = NULL;

	json_each (member, object)
		list_add(&keys, member->string);
	list_sort(&keys);
	for (size_t i = 1; i < keys.count && !repeated; i++)
		if (text_equal(keys.items[i - 1], keys.items[i]))
			json_each (member, object)
				if (text_equal(member->string, keys.items[i]))
					repeated = member;
	release(keys.items);
	return repeated;
}

static const cJSON *find_repeated(const cJSON *value)
{
	const cJSON *repeated = cJSON_IsObject(value) ? repeated_member(value) : NULL;

	for (const cJSON *item = value->child; item && !repeated; item = item->next)
		repeated = find_repeated(item);
	return repeated;
}

/* A wrong encoding trips the scanner in any number of ways, and is the cause of them all. */
static void blame_encoding(struct json_error *error, const char *text, size_t length)
{
	static char problem[128];
	const char *encoding = encoding_foreign(text, length);

	if (!encoding)
		return;
	snprintf(
	    problem, sizeof(problem), "the text seems to be in %s; " ENCODING_ADVICE, encoding);
	*error = (struct json_error){ encoding_faulty_line(text, length), problem };
}

cJSON *json_parse(const char *text, size_t length, struct json_error *error)
{
	struct scanner scanner = { .at = text, .end = text + length, .line = 1 };
	cJSON *root = NULL;
	const cJSON *repeated;

	skip_space(&scanner);
	if (peek(&scanner) < 0) {
		fail(&scanner, "there is nothing in it");
	} else if (scan_value(&scanner, 0)) {
		skip_space(&scanner);
		if (peek(&scanner) >= 0)
			unexpected(&scanner, "more text after the end; is a bracket doubled?");
		else if (!(root = cJSON_ParseWithLength(text, length)))
			fail(&scanner, "a value is too long");
	}
	if (root && (repeated = find_repeated(root))) {
		scanner.line = json_line_of(text, length, root, repeated);
		fail(&scanner, "this key is given twice; keep one");
		cJSON_Delete(root);
		root = NULL;
	}
	if (error)
		*error = (struct json_error){ scanner.line, scanner.problem };
	if (error && !root)
		blame_encoding(error, text, length);
	return root;
}

cJSON *json_parse_object(const char *text, size_t length)
{
	cJSON *value = json_parse(text, length, NULL);

	if (cJSON_IsObject(value))
		return value;
	cJSON_Delete(value);
	return NULL;
}
