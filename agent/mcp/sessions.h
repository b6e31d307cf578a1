/* The sessions that a model may use: the operator's own, and those that it starts from what is
 * offered. */
#pragma once

#include "agent/desk.h"

/* The operands are the options and program of every start. */
void sessions_begin(const struct arguments *arguments);
/* Each has a name, a description and a profile. */
const cJSON *sessions_offers(void);

/* By the name in fields, which may be left out while there is only one. NULL after an error. */
struct desk *sessions_find(struct fields *fields, struct answer *answer);
struct desk *sessions_start(struct fields *fields, struct answer *answer);
bool sessions_stop(struct desk *desk, struct answer *answer);
/* Returns once those that we started have ended. */
void sessions_end(void);
