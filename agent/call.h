/* Running xwitness and its tools, which are the agent's only way to the display and the records. */
#pragma once

#include "lib/json.h"
#include "lib/process.h"

/* If set, it does the waiting, for a descriptor. False means that the work is cancelled. With -1 it
 * only says that. */
extern bool (*call_await)(int descriptor);

struct called {
	bool ok;
	cJSON *said; /* its result, or an error; never NULL */
	struct buffer bytes;
};

/* A program of bin/, with input (or NULL) to read. With bytes, it prints those, and its JSON on
 * standard error. */
struct called call(
    const char *program, const char *const *words, const struct buffer *input, bool bytes);
