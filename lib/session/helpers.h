/* The sandboxed programs that read the guest's text for a tool, as commands for the session's PATH.
 */
#pragma once

#include "lib/session/configuration.h"

/* xa11y serve. */
struct list helper_for_controls(const struct configuration *configuration);
/* xocr. */
struct list helper_for_reading(const struct configuration *configuration);
