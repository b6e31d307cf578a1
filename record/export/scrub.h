/* Finding the host's folders in a record, and putting /host-N in their place. Pure. */
#pragma once

#include "lib/base/json.h"

/* Starts zeroed. Longest first. */
struct scrubber {
	struct list folders;
};

/* Anything that is the same on every machine is passed over. */
void scrub_add_folder(struct scrubber *scrubber, const char *folder);
/* Adds the folder of each absolute path in the strings of value. */
void scrub_gather(struct scrubber *scrubber, const cJSON *value);

struct buffer scrub_text(const struct scrubber *scrubber, const char *text, size_t length);
/* Every string and key, in place. */
void scrub_json(const struct scrubber *scrubber, cJSON *value);
