/* Reading what guest-log wrote. */
#pragma once

#include <stdint.h>

#include "lib/memory.h"

/* All that is kept of a generation's log, such as "guest", with a note at any gap. */
struct buffer log_read(int session_folder, int64_t generation, const char *name);
/* Its last few lines, as valid UTF-8 without a final newline. */
char *log_tail(int session_folder, int64_t generation, const char *name);
