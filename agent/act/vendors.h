/* The vendors' vocabularies. Each takes one call as the model wrote it, and gives what is sent
 * back. */
#pragma once

#include "agent/screen.h"

/* Whether a tool_use block, or what has no type, is for the computer tool and not for another. */
bool anthropic_is_call(const cJSON *block);
/* Whether it is one bare action. */
bool openai_is_action(const cJSON *block);

/* A tool_use block, or its bare input. After a failure in the same turn, it is not carried out. */
cJSON *anthropic_answer(struct screen *screen, const cJSON *call, bool *failed);
/* A computer_call, or one bare action. */
cJSON *openai_answer(struct screen *screen, const cJSON *call, bool *failed);

/* For a line that is neither. */
cJSON *anthropic_refusal(const char *code, const char *message);

#define NOT_EXECUTED "Not executed: an earlier computer action in this turn failed."
