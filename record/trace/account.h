/* What a generation's trace comes to, for verify and for the report. */
#pragma once

#include "record/verify.h"

/* Checks the index's chain and every reel, and adds what they hold to the verdict. */
void verify_trace(struct verdict *verdict, int64_t generation, const cJSON *record);
/* Adds the trace's figures, and whether there was unaccounted input, to the result of verify. */
void trace_describe(const struct verdict *verdict, cJSON *result);
