/* UTF-8, and keeping other people's text inert. Every returned string is the caller's to free. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/memory.h"

/* Text to type, as UTF-8; and a file that holds it, perhaps as UTF-16. */
enum { TEXT_LIMIT = 1 << 20, TEXT_FILE_LIMIT = 2 * TEXT_LIMIT + 2 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { PLAIN_NAME_LIMIT = 100 };
#define PLAIN_NAME_RULE                                                                            \
	"use up to 100 bytes, with no slash or control character, not starting with . or -"

bool text_equal(const char *left, const char *right); /* false if either is NULL */
bool text_is_among(const char *text, const char *const *others);
bool text_starts_with(const char *text, const char *prefix);
/* Cuts text up in place, and lists its lines that are not empty. */
struct list text_lines(char *text);

/* The size of the character at text, or 0 if it is not valid UTF-8. length must not be 0. */
size_t text_decode(const char *text, size_t length, uint32_t *character);
void text_encode(struct buffer *out, uint32_t character);
/* How many leading bytes are valid UTF-8. */
size_t text_valid_length(const char *text, size_t length);
/* Valid UTF-8: each bad byte and each NUL becomes U+FFFD. */
char *text_repair(const char *text, size_t length);

/* Whether a terminal might act on the character, or reorder or break a line for it. */
bool text_is_active(uint32_t character);
/* For one line of a terminal: active characters and bad bytes are spelled with backslashes. */
char *text_inert(const char *text);
/* The same line by line, so that line breaks stay. */
struct buffer text_for_terminal(struct buffer text);
/* A quoted JSON string with every active character escaped. */
char *text_json_string(const char *text);
void text_append_json_string(struct buffer *out, const char *text);

/* Appends bytes in base 64, with padding and without line breaks. */
void text_base64(struct buffer *out, const void *bytes, size_t length);
/* For the text or a quoted attribute of HTML or XML: text_inert(), with the markup escaped. */
char *text_markup(const char *text);

/* Undoes what editors add: drops a byte-order mark, and converts UTF-16 that has one. */
void text_from_saved_file(struct buffer *text);

/* Whether name is one component of a path, and names a file. */
bool text_is_file_name(const char *name);
/* Whether name is also fit to be shown and typed: see PLAIN_NAME_RULE. */
bool text_is_plain_name(const char *name);
/* The candidate that word is most likely a slip for, or NULL. Not to be freed. */
const char *text_nearest(const char *word, const char *const *candidates);
