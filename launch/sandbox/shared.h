#pragma once

#include "lib/base/memory.h"

/* bwrap's words for showing a path of the host, read-only, if it exists. It may open descriptors.
 */
void add_shared(struct list *words, const char *path);
/* The same for one that must exist, and is shown at another place. */
void add_copied(struct list *words, const char *path, const char *place);
