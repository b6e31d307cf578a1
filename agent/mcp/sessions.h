/* The sessions that a model may use: the operator's own, and those that it starts from what is
 * offered. */
#pragma once

#include "agent/screen.h"

/* The operands are the options and program of every start. */
void sessions_begin(const struct arguments *arguments);
/* Each has a name, a description and a profile. */
const cJSON *sessions_offers(void);

/* By the name in fields, which may be left out while there is only one. NULL after an error. */
struct screen *sessions_find(struct fields *fields, struct answer *answer);
struct screen *sessions_start(struct fields *fields, struct answer *answer);
bool sessions_stop(struct screen *screen, struct answer *answer);
/* Returns once those that we started have ended. */
void sessions_end(void);
