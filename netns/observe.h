/* Reading this network namespace back from the kernel. */
#pragma once

#include "lib/base/json.h"

bool observe_is_running(const char *interface);
/* Its interfaces, with kind, addresses and state, and its routes. */
cJSON *observe_network(void);
