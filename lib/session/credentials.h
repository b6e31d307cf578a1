/* Telling a file of settings that holds a credential from one that does not. Pure. */
#pragma once

#include <stdbool.h>

#include "lib/base/memory.h"

/* Whether a file of that name is a store of keys or passwords. */
bool name_suggests_credential(const char *name);
/* Whether it has a private key, an address with a password, or a value for a password or token. */
bool text_suggests_credential(struct buffer text);
/* The same by the name of a variable, such as API_TOKEN. */
bool variable_suggests_credential(const char *name);
