/* A service's side of its dialogue with recordctl: a line in, and a line of JSON out. */
#pragma once

#include "lib/base/json.h"

/* The next line of standard input, without its newline. Exits quietly at the end. */
const char *question_read(void);
/* Writes it, and deletes it. */
void answer_give(cJSON *answer);
/* Says, unasked, just this one word. */
void answer_flag(const char *word);
