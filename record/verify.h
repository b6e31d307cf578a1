/* Checking a session directory against itself. Nothing outside it is read, nothing written. */
#pragma once

#include "lib/base/die.h"
#include "record/store.h"

/* Of the traces. Expired, overdue and withheld count reels. */
struct trace_figures {
	int64_t indexes, frames, bytes, dropped, gaps, expired, overdue, withheld;
	bool limit_reached;
	int64_t unaccounted; /* entries of such input */
	int64_t unobserved;  /* generations whose input was not all seen */
	/* Of the last generation: complete, paused or lost; or NULL if it had none. */
	const char *observer;
};

/* Starts zeroed, but for the store. */
struct verdict {
	const struct store *store;
	cJSON *problems; /* the first hundred */
	int64_t problem_count, lines, screenshots;
	int64_t expired, overdue; /* pictures past their time: gone, and still there */
	int64_t withheld;	  /* pictures that an export left out */
	struct trace_figures trace;
	struct list accounted_for; /* every file that a record speaks of */
};

/* line is 0 where the whole file is meant. */
void verdict_add(struct verdict *verdict, const char *file, int64_t line, const char *pattern, ...)
    PRINTF_LIKE(4);
char *verdict_first_problem(const struct verdict *verdict);
/* Accounts for file, and checks it against the digest that the words in source recorded. */
bool verify_digest(
    struct verdict *verdict, const char *file, const char *expected, const char *source);

/* Whatever in that folder has not been accounted for is a problem. */
void verify_nothing_extra(struct verdict *verdict, const char *folder);

/* The log and the screenshots that it names. record is NULL if that is unreadable. */
void verify_log(struct verdict *verdict, int64_t generation, const cJSON *record);
/* All of one generation. */
void verify_generation(struct verdict *verdict, int64_t generation);
/* The bag's own files and manifests. payload is the session inside it. Returns what it says of
 * itself. */
cJSON *verify_bag(struct verdict *verdict, const struct store *payload);
/* A session or a bag; store is then the session. The verdict has error and message if it is bad. */
cJSON *verify_everything(struct store *store);
cJSON *verify_or_die(struct store *store);
