/* The protocol's revisions, and the methods that are answered at once. */
#pragma once

#include "agent/mcp/replies.h"

/* What is wrong with the revision that a request names, or NULL. */
cJSON *method_check_era(const cJSON *request, const char *method);
/* For any method but tools/call. Returns an error; or NULL, having answered. */
cJSON *method_answer(struct addressee addressee, const cJSON *request, const char *method);
/* Sends a result in the form of the request's revision. */
void method_succeed(
    struct addressee addressee, const cJSON *request, cJSON *result, bool cacheable);
/* Whether the revision that initialize settled on is the one that has batches. */
bool methods_allow_batches(void);
