/* Reading what guest-log wrote. */
#pragma once

#include <stdint.h>

#include "lib/base/memory.h"

#define LOG_NAMES "guest", "xvfb", "supervisor", "bus", "a11y", "wm", "vnc", "network", "proxy"

/* All that is kept of a generation's log, such as "guest", with a note at any gap. */
struct buffer log_read(int session_folder, int64_t generation, const char *name);
/* The same by the path of its current part. */
struct buffer log_read_at(int folder, const char *path);
/* Its last few lines, as valid UTF-8 without a final newline. */
char *log_last_lines(struct buffer text);
