/* Checking a session directory against itself. Nothing outside it is read, nothing written. */
#pragma once

#include "lib/die.h"
#include "record/store.h"

/* Starts zeroed, but for the store. */
struct verdict {
	const struct store *store;
	cJSON *problems; /* the first hundred */
	int64_t problem_count, lines, screenshots;
	int64_t expired, overdue;  /* pictures past their time: gone, and still there */
	struct list accounted_for; /* every file that a record speaks of */
};

/* line is 0 where the whole file is meant. */
void verdict_add(struct verdict *verdict, const char *file, int64_t line, const char *pattern, ...)
    PRINTF_LIKE(4);
char *verdict_first_problem(const struct verdict *verdict);
/* Accounts for file, and checks it against the digest that the words in source recorded. */
bool verify_digest(
    struct verdict *verdict, const char *file, const char *expected, const char *source);

/* The log and the screenshots that it names. record is NULL if that is unreadable. */
void verify_log(struct verdict *verdict, int64_t generation, const cJSON *record);
/* All of one generation. */
void verify_generation(struct verdict *verdict, int64_t generation);
/* Everything. Prints the verdict, or dies with it. */
void verify_session(const struct store *store);
