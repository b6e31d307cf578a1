/* Finding, in what a failed program wrote, the line that says why. Pure. */
#pragma once

#include <stdbool.h>

#include "lib/base/memory.h"

/* The last lines that are not empty, as valid UTF-8, and each cut to a length that can be shown. */
struct list cause_lines(struct buffer output);
/* The one of them that states the failure; NULL if none reads like that. */
const char *cause_find(struct list lines);
/* Whether line holds any of the parts, in any letter case. */
bool cause_mentions(const char *line, const char *const *parts);
