/* What a11y tree and a11y find print. */
#pragma once

#include "lib/base/json.h"
#include "lib/base/options.h"

/* answer is that of xa11y serve. query may be NULL for tree. Dies unless find has one match. */
void listing_print(const struct arguments *arguments, const cJSON *query, const cJSON *answer);
/* The nodes, or else top and those below it, as indented lines. */
char *listing_outline(const cJSON *nodes, const cJSON *top);
