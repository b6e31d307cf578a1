/* A script, read and checked: see xwitness-script(5). */
#pragma once

#include "lib/command/command.h"

enum { SCRIPT_LIMIT = 16 << 20, MOST_STEPS = 100000 };

enum expectation { EXPECT_NOTHING, EXPECT_IMAGE, EXPECT_CONTENT, EXPECT_EXIT };

struct step {
	size_t line;
	struct list written; /* as in the script */
	enum verb verb;
	struct arguments arguments; /* as written */
	struct list words;	    /* for xwitness */
	struct buffer input;	    /* its standard input */
	bool may_fail, needs_secret;
	int status; /* with which it must end */

	enum expectation expects;
	const char *reference_encoding; /* of an expected file, unless that is UTF-8 */
};

struct script {
	const char *name;
	struct step *steps; /* the first is the start, unless it is attached */
	size_t count;
	const char *attached; /* the running session that it is for; or NULL */
};

/* script.c. Dies, with the line, on anything that the text alone shows to be wrong. */
struct script script_parse(const char *name, struct buffer text);
/* The same for lines that are to run on that session, which they neither start nor stop. */
struct script script_parse_attached(const char *name, struct buffer text, const char *session);
/* Fails with that error, and says where. */
_Noreturn void script_die(const struct script *script, size_t line, int status, cJSON *error);

/* check.c. Has command-check judge every line's arguments. With updating, a reference may be
 * missing. */
void script_check(struct script *script, bool updating);
/* From the files in order, and after those from the terminal. */
void script_gather_secrets(struct script *script, struct list files);

/* expect.c. Sets the words that wait for what the step expects; or returns an error. */
cJSON *expect_compose(struct step *step);
/* The file that --update would write, or NULL. */
const char *expect_reference(const struct step *step);
/* Writes that from what the session has now. Returns an error, or NULL. */
cJSON *expect_accept(const struct step *step, const char *session);
/* Adds to the error of a wait that has failed what is amiss with its reference; returns it. */
cJSON *expect_explain(const struct step *step, cJSON *error);
/* For a wait that has succeeded with that result: an error, or NULL. */
cJSON *expect_conclude(const struct step *step, const char *session, const cJSON *result);
