#include "agent/wording.h"

#include <string.h>

#include "lib/base/text.h"

enum { MESSAGE_LIMIT = 1000 };

const char *(*wording_advice)(const char *code);

/* What xwitness says of these is meant for the operator. */
static const struct {
	const char *code, *message;
} own_messages[] = {
	{ "paused", "the operator has paused the session; tell the user, who alone can resume it" },
	{ "over-budget", "the operator's budget for input is spent; stop, and tell the user" },
	{ "taken-over",
	    "a person has control of the screen, and you can neither see nor use it meanwhile" },
	{ "not-running", "the session has ended" },
};

char *untrusted(const char *text)
{
	struct buffer marked = { 0 };

	buffer_append_string(&marked, "<untrusted-screen-text>\n");
	for (; *text; text++)
		buffer_append(
		    &marked, *text == '<' ? "&lt;" : text, *text == '<' ? strlen("&lt;") : 1);
	buffer_append_string(&marked, "\n</untrusted-screen-text>");
	return marked.data;
}

/* The length of the quotation that begins there. */
static size_t quotation_length(const char *text)
{
	size_t length = 1;

	while (text[length] && text[length] != '"')
		length += text[length] == '\\' && text[length + 1] ? 2 : 1;
	return text[length] ? length + 1 : length;
}

/* Appends the flag that begins there as a tool's argument is spelled, and returns its length. */
static size_t respell_flag(struct buffer *out, const char *flag)
{
	size_t length = strspn(flag, "-abcdefghijklmnopqrstuvwxyz0123456789");

	for (size_t i = strlen("--"); i < length; i++)
		buffer_append(out, flag[i] == '-' ? "_" : flag + i, 1);
	return length;
}

/* Reads up to the next clause. *is_for_shell says whether it names a flag, a command or a path. */
static char *take_clause(const char **rest, bool *is_for_shell)
{
	struct buffer clause = { 0 };
	const char *at = *rest;

	*is_for_shell = false;
	while (*at && !text_starts_with(at, "; ") && !text_starts_with(at, ", see --")) {
		bool begins_word = at == *rest || at[-1] == ' ';
		size_t length = *at == '"' ? quotation_length(at) : 1;

		if (begins_word && text_starts_with(at, "--")) {
			*is_for_shell = true;
			at += respell_flag(&clause, at);
			continue;
		}
		*is_for_shell |= begins_word &&
		    (text_starts_with(at, "xwitness ") || text_starts_with(at, "window raise") ||
			text_starts_with(at, "see /") || text_starts_with(at, "sudo "));
		buffer_append(&clause, at, length);
		at += length;
	}
	*rest = *at ? at + strlen("; ") : at;
	return buffer_string(&clause);
}

/* A message begins with what happened. Later clauses may say what to type, and those are dropped.
 */
static char *without_commands(const char *message)
{
	struct list kept = { 0 };

	do {
		bool is_for_shell;
		const char *clause = take_clause(&message, &is_for_shell);

		list_add_if(&kept, !kept.count || !is_for_shell, clause);
	} while (*message);
	return list_join(&kept, "; ");
}

static const char *shortened(const char *message)
{
	return text_inert(format(
	    "%.*s", (int)text_valid_length(message, strnlen(message, MESSAGE_LIMIT)), message));
}

static const char *cause_wording(const cJSON *error)
{
	const char *code = json_string(error, "error"), *message = json_string(error, "message");

	if (json_true(error, "ours"))
		return shortened(message);
	for (size_t i = 0; i < LENGTH(own_messages); i++)
		if (text_equal(code, own_messages[i].code))
			return own_messages[i].message;
	message = shortened(without_commands(message));
	return text_is_among(code, WORDS("denied", "bad-key", "bad-text", "usage")) ?
	    message :
	    untrusted(message);
}

char *error_wording(const cJSON *error)
{
	const char *code = json_string(error, "error");
	const char *advice = wording_advice ? wording_advice(code) : NULL;

	return format(
	    "%s: %s%s%s", code, cause_wording(error), advice ? "\n" : "", advice ? advice : "");
}
