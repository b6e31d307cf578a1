/*
 * Telling the caller's own records from other people's, wherever either was put. A seal is a keyed
 * digest of how a session was started. The key lies beside the sessions, and is never in one.
 */
#pragma once

#include "lib/base/json.h"
#include "lib/session/configuration.h"

/* NULL if root has no key, and create is false. */
const char *seal_of(const char *root, const struct configuration *configuration, bool create);
