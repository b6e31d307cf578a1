/* What a step came to, and how that is put to a model. */
#pragma once

#include "agent/fields.h"
#include "agent/wording.h"

/* Starts zeroed. */
struct answer {
	cJSON *error;	   /* {"error": ..., "message": ...}, or NULL */
	cJSON *said;	   /* by the last command that succeeded */
	const char *text;  /* ours, if there is more to say than that it worked */
	struct buffer png; /* if a picture was asked for */
	int picture;	   /* its number, if it is of the whole screen */
};

/* Returns false. */
bool answer_refuse(struct answer *answer, const char *code, const char *message);
/* Refuses if there was a problem. */
bool answer_accepts(struct answer *answer, const struct fields *fields);
/* Frees png. */
cJSON *json_base64(const char *prefix, struct buffer *png);
