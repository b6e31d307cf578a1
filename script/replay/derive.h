/* From a record to the script that repeats it. The record may be anyone's, and is not trusted. */
#pragma once

#include "lib/command/command.h"
#include "lib/command/evidence.h"

struct derivation {
	const struct evidence *evidence;
	const struct arguments *arguments; /* the caller's */
	bool own;			   /* the caller's own session started it */
	bool exported;			   /* it is a bag */
	bool printing;			   /* so what is missing is a comment, not an error */

	struct buffer text;
	int64_t pictures; /* that it compares */
	cJSON *origins;	  /* for each line, the seq that it repeats, or 0 */
	cJSON *skipped;	  /* the seq of each action that cannot be repeated */
	cJSON *withheld;  /* the options of start that the caller has not named */
};

/* derive-start.c */
void derive_start(struct derivation *derivation);
/* derive-steps.c */
void derive_steps(struct derivation *derivation);

void derive_line(struct derivation *derivation, int64_t seq, const char *const *words);
void derive_comment(struct derivation *derivation, const char *text);
/* For something that the caller must name: dies, unless we are printing. */
void derive_lack(struct derivation *derivation, const char *code, const char *message);
/* The caller's --supply file with that digest, or NULL. */
const char *derive_supplied(const struct derivation *derivation, const char *digest);
