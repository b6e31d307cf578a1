/* Setting the guest's limits, and noticing when it is at one. The kernel tells of neither. */
#pragma once

#include "lib/base/options.h"

/* On us, so that they can be read back before the guest runs, and all that we start inherits them.
 */
void limits_apply(const struct arguments *arguments);
/* In a child: the cap on the address space, which would leave a sanitized build of us no room. */
bool limits_apply_last(void);
/* Each tells the keeper of what it finds: by a look at the sandbox, or by how a process ended. */
void limits_look(int control);
void limits_judge_end(int control, int status);
