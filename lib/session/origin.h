/*
 * On whose behalf a command runs. One command may become several programs and several entries of
 * the log, so this travels in the environment.
 */
#pragma once

#include "lib/base/json.h"

enum { CALL_ID_LIMIT = 256 };

/* For this process and those that it starts. The operator is not bound by the agent's controls. */
void origin_set_operator(bool is_operator);
bool origin_is_operator(void);
/* The id under which a model's transcript has the call that is being served; NULL for none. */
void origin_set_call(const char *id);

/* The line of a script that is being played, with the object's "line" and "text"; NULL for none. */
void origin_set_line(const cJSON *line);

/* Adds them all to an environment that is being built afresh. */
void origin_pass_on(struct list *environment);
/* Adds "by", "call_id" and "script" to an entry of the log, where they apply. */
void origin_describe(cJSON *entry);
