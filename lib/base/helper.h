/* Questions to a helper program: it reads them from a socket, and answers each with a JSON line. */
#pragma once

#include "lib/base/json.h"
#include "lib/base/process.h"

/* Starts it, and returns the socket. It ends with that, or with us. Its errors come as answers. */
int helper_start(struct command *command);
/* NULL if it gives no object. It can block, so the caller needs a watchdog. */
cJSON *helper_ask(int socket, const void *question, size_t length);
