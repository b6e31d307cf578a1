#pragma once

#include "lib/base/memory.h"

/* Makes that folder, and adds bwrap's words for having it as the root. Before any other mount. */
void add_root(struct list *words, const char *folder);
/* Shows a path of the host, read-only, if it exists: as a copy in that root, or by bwrap's words.
 */
void add_shared(struct list *words, const char *path);
/* The same for one that must exist, and is shown at another place. */
void add_copied(struct list *words, const char *path, const char *place);
