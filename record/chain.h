/* The rules that link a log's lines. Pure: it sees lines, and no files. */
#pragma once

#include "lib/base/digest.h"
#include "lib/base/json.h"

/* Starts zeroed, but for the generation. */
struct chain {
	int64_t generation;
	int64_t lines; /* how many have been seen */
	int64_t seq;   /* what the last one claimed, so that one gap is reported once */
	struct digest head;
	char *open_attempt; /* of an intent that has had no outcome yet */
};

/*
 * Takes the next line, with its newline. Returns what is wrong with it, or NULL. *entry is the
 * parsed line, for the caller to delete, or NULL if it cannot be parsed.
 */
char *chain_add(struct chain *chain, const char *line, size_t length, cJSON **entry);
