/* What release 0.1.0 stored, and should not have. Its records stay as they are; copies go without.
 */
#pragma once

#include "lib/base/json.h"

/*
 * Changes a run record, a sidecar or a log entry in memory. Variables given to --env lose their
 * values, since some were passed by name, and a message loses what the screen or a file showed.
 * Returns those variables as an object.
 */
cJSON *record_bring_up_to_date(cJSON *value);
