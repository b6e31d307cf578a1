/* For xwitness record: a takeover whose viewer goes through trace-viewer and trace-scribe. */
#pragma once

#include <stdnoreturn.h>

#include "cli/session.h"
#include "lib/base/options.h"

/* Becomes the scribe, with that socket to trace-viewer. */
noreturn void scribe_become(const struct arguments *arguments, struct session *session, int viewer);
