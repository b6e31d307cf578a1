/* Between a script's text and its commands' words: see xwitness-script(5). Pure. */
#pragma once

#include "lib/base/memory.h"

struct reader {
	const char *at; /* valid UTF-8, with a NUL only at its end */
	size_t line;	/* of that place, from 1 */
};

/* Reads one command, which may be empty, and any comment. Returns what is wrong, or NULL. */
const char *words_read(struct reader *reader, struct list *words);
/* One line, without its newline, that reads back as these words, and is safe on a terminal. */
char *words_quote(const char *const *words);
