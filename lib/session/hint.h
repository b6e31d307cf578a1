/* What the sandbox may have to do with a program's failure. */
#pragma once

#include "lib/base/json.h"

/*
 * A sentence of advice, or NULL if nothing shows that the sandbox was in the way. lines and cause
 * are from cause.h, and here is the caller's working folder. It needs CALLS_READ | CALLS_LINKS.
 */
const char *hint_find(const cJSON *record, struct list lines, const char *cause, const char *here);
