/* The folders outside the system's trees that a program needs in order to run. */
#pragma once

#include "lib/base/memory.h"

/* Both lists are of absolute paths, which may hold links, overlap, or be unsafe to show. */

/* For run: the programs on the caller's PATH and this one, with their libraries and packages. */
struct list caller_toolchains(const char *program, const char *home);
/* For any guest: the folder in /opt that the program lies in, or that its script names. */
struct list opt_folders(const char *program);
