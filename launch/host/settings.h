/* Which of the host's settings a guest is shown. The rules are in xwitness-services(7). */
#pragma once

#include "lib/base/json.h"

/*
 * {"shown": [PATH...], "withheld": [PATH...]}. What is withheld lies among what would be shown,
 * and is private or seems to hold a credential. Nothing that overlaps records is in either.
 */
cJSON *host_settings(const char *records);
/* If not, the answer is the same for any such folder. */
bool host_settings_may_meet(const char *records);
