/* genera-computer-use: the museum's command line, translated to xwitness's and back. */
#pragma once

#include "lib/command/command.h"

/* A command of which the museum's harness has a form of its own. */
struct translated {
	enum verb verb;
	struct arguments arguments; /* as the caller gave them */
	const char *session;
	struct list words; /* for xwitness, from the verb on */
	/* For type: the text, unless it is secret, and a file that holds it if it was read; or -1.
	 */
	const char *text;
	size_t text_length;
	int input;
};

/* words.c */

bool is_translated(enum verb verb);
/* words follow the verb. session is the one that was named before it, or NULL. */
struct translated translate_words(enum verb verb, const char *const *words, const char *session);

/* results.c: adds the museum's fields to what xwitness said, and returns its exit status. */
int translate_result(const struct translated *command, cJSON *said, int status);
