/* Things done to a session directory by other programs, on behalf of the keeper and xwitness. */
#pragma once

#include "lib/base/json.h"

/* recordctl begin, set, end or prune. Returns its result. If recordctl fails, we exit with its
 * error. */
cJSON *change_record(const char *verb, const char *session_path, const cJSON *facts);
/* recordctl event, with an option or NULL. Returns its exit status; it has explained any failure on
 * standard error. */
int record_event(const char *session_path, const char *action, const cJSON *facts,
    const char *option, bool quietly);
/* Removes path and all below it, whatever a guest did to the modes. Links are not followed. */
void remove_tree(const char *path);
