#include "agent/mcp/envelope.h"

#include <string.h>

#include "lib/base/json.h"
#include "lib/base/text.h"

#define SPACE " \t\r\n"

static const struct span nothing;

static bool is_one_of(char character, const char *set)
{
	return character && strchr(set, character);
}

static const char *end_of(struct span span)
{
	return span.start + span.length;
}

static const char *skip(const char *at, const char *end, const char *set)
{
	while (at < end && is_one_of(*at, set))
		at++;
	return at;
}

struct span span_trimmed(const char *text, size_t length)
{
	const char *end = text + length, *start = skip(text, end, SPACE);

	while (end > start && is_one_of(end[-1], SPACE))
		end--;
	return (struct span){ start, (size_t)(end - start) };
}

/* Just past the string that begins there; NULL if it is not closed. */
static const char *string_end(const char *at, const char *end)
{
	for (bool escaped = false; ++at < end; escaped = !escaped && *at == '\\')
		if (*at == '"' && !escaped)
			return at + 1;
	return NULL;
}

/* The value that begins there, after any space. */
static struct span value_at(const char *from, const char *end)
{
	const char *start = skip(from, end, SPACE), *at = start;
	size_t depth = 0;

	while (at && at < end && (depth || !is_one_of(*at, ",:]}" SPACE))) {
		depth += is_one_of(*at, "[{");
		depth -= is_one_of(*at, "]}");
		at = *at == '"' ? string_end(at, end) : at + 1;
	}
	return at && !depth ? (struct span){ start, (size_t)(at - start) } : nothing;
}

/* The value that follows that one and the separator. */
static struct span value_after(struct span previous, char separator, const char *end)
{
	const char *at = previous.length ? skip(end_of(previous), end, SPACE) : end;

	return at < end && *at == separator ? value_at(at + 1, end) : nothing;
}

static bool is_key(struct span span, const char *key)
{
	return span.length == strlen(key) + 2 && *span.start == '"' &&
	    memcmp(span.start + 1, key, strlen(key)) == 0;
}

struct span span_member(struct span object, const char *key)
{
	if (!object.length || *object.start != '{')
		return nothing;
	for (struct span name = value_at(object.start + 1, end_of(object)); name.length;) {
		struct span value = value_after(name, ':', end_of(object));

		if (is_key(name, key))
			return value;
		name = value_after(value, ',', end_of(object));
	}
	return nothing;
}

struct span span_element(struct span array, struct span previous)
{
	return previous.length ? value_after(previous, ',', end_of(array)) :
				 value_at(array.start + 1, end_of(array));
}

bool span_is_whole(struct span value)
{
	return value.length && value_at(value.start, end_of(value)).length == value.length;
}

bool span_is_list(struct span value)
{
	const char *end = end_of(value);
	struct span last = nothing;

	if (!value.length || *value.start != '[' || end[-1] != ']')
		return false;
	for (struct span next; (next = span_element(value, last)).length;)
		last = next;
	return last.length && skip(end_of(last), end, SPACE) == end - 1;
}

struct span span_last_id(struct span object)
{
	static const char key[] = "\"id\"";
	const char *end = end_of(object), *at = end;

	while (at > object.start &&
	    ((size_t)(end - at) < strlen(key) || memcmp(at, key, strlen(key)) != 0))
		at--;
	if (at == object.start || at[-1] == '\\')
		return nothing;
	struct span value = value_after((struct span){ at, strlen(key) }, ':', end);

	return value.length && skip(end_of(value), end, SPACE) == end - 1 && end[-1] == '}' ?
	    value :
	    nothing;
}

static bool is_string(struct span value)
{
	const char *end = end_of(value);

	if (string_end(value.start, end) != end ||
	    text_valid_length(value.start, value.length) != value.length)
		return false;
	for (const char *at = value.start; at < end; at++) {
		if ((unsigned char)*at < ' ')
			return false;
		if (*at != '\\')
			continue;
		at++;
		if (*at == 'u' ? skip(at + 1, end, "0123456789abcdefABCDEF") - at <= 4 :
				 !is_one_of(*at, "\"\\/bfnrt"))
			return false;
	}
	return true;
}

char *span_id(struct span value)
{
	if (!value.length ||
	    !(*value.start == '"' ? is_string(value) :
				    cJSON_IsNumber(json_parse(value.start, value.length, NULL))))
		return NULL;
	return format("%.*s", (int)value.length, value.start);
}
