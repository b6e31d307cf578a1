/* The tools that a model is given. */
#pragma once

#include "agent/screen.h"

/* catalogue.c: for tools/list; and one of those by its name, or NULL. */
cJSON *tools_list(void);
const cJSON *tool_described(const char *name);
/* catalogue.c: what a model can do with those about an error of that code; or NULL. */
const char *tools_advice(const char *code);

/* The result of tools/call, for a tool that there is. */
cJSON *tool_call(const char *name, const cJSON *arguments);
/* After a cancellation: lets go of all keys and buttons in the session that was being used. */
void tools_release(void);
