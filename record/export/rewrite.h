/* Copying a verified session without the host's paths. The copy is chained anew, so it verifies
 * too. */
#pragma once

#include "record/export/scrub.h"
#include "record/store.h"

struct rewriting {
	const struct store *from;
	int bag;
	bool pixels;
	struct scrubber scrubber;
};

void rewrite_session(struct rewriting *rewriting);
/* name is relative to the bag. Returns the digest. */
const char *bag_put(int bag, const char *name, struct buffer contents);
struct buffer json_as_file(const cJSON *value);
