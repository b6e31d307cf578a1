/* Sending responses: each by itself, or those of a batch together. */
#pragma once

#include "lib/base/json.h"

enum {
	PARSE_ERROR = -32700,
	INVALID_REQUEST = -32600,
	NO_METHOD = -32601,
	INVALID_PARAMS = -32602,
	NO_VERSION = -32022
};

/* It outlasts any arena, and is sent and freed when its last holder lets go. */
struct batch;

struct addressee {
	const char *id;	     /* as JSON, as it was written; NULL if it is not known */
	struct batch *batch; /* or NULL */
};

/* The caller is its first holder. The other two do nothing with NULL. */
struct batch *batch_begin(void);
void batch_hold(struct batch *batch);
void batch_let_go(struct batch *batch);

cJSON *fault(int code, const char *message);
/* key is "result" or "error". */
void respond(struct addressee addressee, const char *key, const cJSON *body);
