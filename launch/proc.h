/* What the kernel says of another process. */
#pragma once

#include <sys/types.h>

#include "lib/base/memory.h"

/* Connects to a Unix socket, and gives the pid of the process that listens. Dies if it cannot. */
int proc_connect(const char *path, pid_t *listener);
/* The lines of /proc/PID/name. A missing file, if it may be, has none; other failures are fatal. */
struct list proc_lines(pid_t process, const char *name, bool optional);
/* Field number index, from 0, of a line that spaces or tabs divide; or "". */
char *proc_field(const char *line, int index);
/* Where the link /proc/PID/name leads, or NULL. */
char *proc_link(pid_t process, const char *name);
