/* What an operator has laid on input: a pause, budgets, and approval. They are kept in
 * SESSION_CONTROLS, and none of them binds the operator. A takeover binds everyone. */
#pragma once

#include "record/action-log.h"

/* Needs the store's lock. */
void controls_save(const struct store *store, const cJSON *controls);
/* Takes the lock, and changes one member. */
void controls_set(const struct store *store, int64_t generation, const char *key, cJSON *value);

/* The error with which input is to be refused now, or NULL. */
cJSON *controls_refusal(const cJSON *record, const cJSON *controls);
/* The same for a program whose input would not be recorded, and so could not be counted or shown.
 */
cJSON *controls_refusal_of_program(const cJSON *record, const cJSON *controls);
/* The same for input that is under way, and has been counted. */
cJSON *controls_interruption(const cJSON *record, const cJSON *controls);
/* When the budget of time runs out, by clock_now(). */
int64_t controls_deadline(const cJSON *record, const cJSON *controls);
bool controls_count_actions(const cJSON *record);
bool controls_need_approval(const cJSON *record);

/* pause, resume, approve or deny. attempt, if given, must be the one that is waiting. */
void controls_decide(const struct store *store, const char *decision, const char *attempt);
