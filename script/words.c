#include "script/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/text.h"

#define SHELL_MARKS "|&;<>`"
#define PLAIN_MARKS "+,-./:=@_%"

/* Takes one character. CRLF and a lone CR come out as LF. */
static char next(struct reader *reader)
{
	char character = *reader->at;

	reader->at += (character != '\0') + (character == '\r' && reader->at[1] == '\n');
	if (character != '\r' && character != '\n')
		return character;
	reader->line++;
	return '\n';
}

static const char *read_escape(struct reader *reader, struct buffer *word)
{
	char letter = next(reader), digits[9] = "";
	const char *const letters = "ntr\\'\"", *known = letter ? strchr(letters, letter) : NULL;
	size_t count = letter == 'u' ? 4 : letter == 'U' ? 8 : 0;

	if (known) {
		buffer_append(word, &"\n\t\r\\'\""[known - letters], 1);
		return NULL;
	}
	for (size_t i = 0; i < count && isxdigit((unsigned char)*reader->at); i++)
		digits[i] = next(reader);
	unsigned long code = strtoul(digits, NULL, 16);

	if (strlen(digits) < count || !code || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		return "the escapes in $'...' are \\n, \\t, \\r, \\\\, \\' and \\uXXXX";
	text_encode(word, (uint32_t)code);
	return NULL;
}

/* kind is the opening mark: a single or a double quote, or $ for $'...'. */
static const char *read_quoted(struct reader *reader, struct buffer *word, char kind)
{
	const char *problem = NULL;

	for (char character;
	     !problem && (character = next(reader)) != (kind == '"' ? '"' : '\'');) {
		if (!character)
			return "a quotation mark is not closed";
		if (character == '\\' && kind == '$') {
			problem = read_escape(reader, word);
			continue;
		}
		bool escapes = character == '\\' && kind == '"' && *reader->at &&
		    strchr("\"\\$`\r\n", *reader->at);

		if (escapes)
			character = next(reader);
		if (!escapes || character != '\n')
			buffer_append(word, &character, 1);
	}
	return problem;
}

/* A word that is only a backslash and a line break leaves data NULL. */
static const char *read_word(struct reader *reader, struct buffer *word)
{
	const char *problem = NULL;

	if (text_starts_with(reader->at, "\xe2\x80\x9c") ||
	    text_starts_with(reader->at, "\xe2\x80\x98"))
		return "a word begins with a curly quotation mark; use a straight one";
	while (!problem && *reader->at && !strchr(" \t\r\n", *reader->at)) {
		char character = next(reader);

		if (character == '\'' || character == '"' ||
		    (character == '$' && *reader->at == '\'' && next(reader))) {
			buffer_append(word, "", 0);
			problem = read_quoted(reader, word, character);
		} else if (character == '\xc2' && *reader->at == '\xa0') {
			problem =
			    "there is a no-break space; use a plain one, or put quotes around it";
		} else if (strchr(SHELL_MARKS, character)) {
			problem = format("there is no shell here; put quotes around %c", character);
		} else if (character != '\\' || ((character = next(reader)) && character != '\n')) {
			buffer_append(word, &character, 1);
		}
	}
	return problem;
}

const char *words_read(struct reader *reader, struct list *words)
{
	for (;;) {
		struct buffer word = { 0 };

		reader->at += strspn(reader->at, " \t");
		if (*reader->at == '#')
			reader->at += strcspn(reader->at, "\r\n");
		if (!*reader->at || strchr("\r\n", *reader->at)) {
			next(reader);
			return NULL;
		}
		const char *problem = read_word(reader, &word);

		if (problem)
			return problem;
		LIST_ADD(words, word.data);
	}
}

static void append_quoted(struct buffer *line, const char *word)
{
	struct buffer escaped = { 0 };
	bool plain = *word, literal = true;

	for (const char *at = word; *at; at++) {
		plain = plain && (isalnum((unsigned char)*at) || strchr(PLAIN_MARKS, *at));
		literal = literal && *at != '\'';
		buffer_append(&escaped, "\\", *at == '\'' || *at == '\\');
		buffer_append(&escaped, at, 1);
	}
	literal = literal && text_equal(text_inert(word), word);
	buffer_append_string(line,
	    plain	? word :
		literal ? format("'%s'", word) :
			  format("$'%s'", text_inert(buffer_string(&escaped))));
	free(escaped.data);
}

char *words_quote(const char *const *words)
{
	struct buffer line = { 0 };

	for (const char *const *word = words; *word; word++) {
		buffer_append(&line, " ", word > words);
		append_quoted(&line, *word);
	}
	return buffer_string(&line);
}
