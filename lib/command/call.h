/* Running xwitness or one of its tools, and taking in what it says. */
#pragma once

#include "lib/base/json.h"
#include "lib/base/process.h"

/* If set, it does the waiting, for a descriptor. False means that the work is cancelled. With -1 it
 * only says that. */
extern bool (*call_await)(int descriptor);

struct called {
	bool ok;
	int status;
	cJSON *said; /* its result, or an error; never NULL */
	struct buffer bytes;
};

/* A program of bin/, or a path below the prefix, with input (or NULL) to read. With bytes, it
 * prints those, and its JSON on standard error. */
struct called call(
    const char *program, const char *const *words, const struct buffer *input, bool bytes);
/* Starts a session whose supervisor is our child, so that it ends with us even if we are killed.
 * words are those of xwitness start. After a failure the child has been reaped. */
struct called call_serve(
    const char *session, const char *const *words, bool quietly, struct child *server);
