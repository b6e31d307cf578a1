/*
 * What one start has worked out, for the same user's next. The files are in /dev/shm, which no
 * guest can be given. Any failure only means that the work is done again.
 */
#pragma once

#include "lib/base/memory.h"

/* -1 unless it is ours alone. */
int memo_file_open(const char *name);
/* Empty if there is none, or if another is writing it. Its writer may have been killed midway. */
struct buffer memo_file_read(int file);
void memo_file_write(int file, struct buffer text);
