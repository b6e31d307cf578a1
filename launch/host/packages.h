/* What dpkg knows of the host's settings. On a system without dpkg, nothing has an owner. */
#pragma once

#include <stdbool.h>

#include "lib/base/memory.h"

struct packages {
	struct package *items;
	size_t count;
	/* Sorted lines of "PATH MD5", for each file of settings as its package has it. */
	struct list originals;
};

enum owner { OWNED_BY_NONE, OWNED_BY_PROGRAM, OWNED_BY_SERVICE };

struct packages packages_read(void);
/* Of an entry of /etc, /var/lib or /var/cache. One service among its owners makes it a service's.
 */
enum owner packages_owner(const struct packages *packages, const char *entry);
/* Whether the file is just as its package has it, and so is no secret. */
bool packages_has_original(const struct packages *packages, const char *path, struct buffer text);
