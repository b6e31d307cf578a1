/* Names in the guest's runtime folder, where anything may be a trap. */
#pragma once

#include "lib/base/options.h"

/* Takes the folder from --runtime-fd, takes on its owner's rights, and confines the tool to it. */
int runtime_enter(const struct arguments *arguments, bool writes);
/* The path below that folder, from one as the guest or a user would write it. Dies if it leaves. */
const char *runtime_name(const char *given);
/* openat(), but no part of name may be a link, and a FIFO does not block. -1 and errno. */
int runtime_open(int runtime, const char *name, int flags);
/* The same for a regular file to read; anything else gives EMEDIUMTYPE. */
int runtime_open_regular(int runtime, const char *name);
/* Words for that errno: "is a link, ..." */
const char *runtime_problem(int cause);
/* A sentence on a file that could not be opened, naming any file of its name that is elsewhere. */
char *runtime_absence(int runtime, const char *name, int cause);
