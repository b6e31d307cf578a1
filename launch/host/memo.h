/*
 * The last survey's answer, which holds for as long as nothing that it looked at has changed. A
 * file's change time moves with its content and its mode, and a folder's with its entries.
 */
#pragma once

#include "lib/base/json.h"

/* Before confinement. The answer holds only for the same question. */
void memo_open(const char *question);
/* NULL unless it still holds. */
cJSON *memo_recall(void);
/* Call it before looking at the path, whether that exists or not. */
void memo_note(const char *path);
void memo_keep(const cJSON *answer);
