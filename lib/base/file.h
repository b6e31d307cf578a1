/* Files by descriptor. Functions that return bool or -1 leave the cause in errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "lib/base/memory.h"

/* The most that xwitness reads for a tool, and that the tool itself takes. */
enum { CLIPBOARD_LIMIT = 16 << 20, PNG_FILE_LIMIT = 512 << 20, REFERENCE_LIMIT = 16 };

/* Appends everything up to end of file. Fails with EFBIG as soon as there is more than limit. */
bool read_bounded(int descriptor, size_t limit, struct buffer *out);
/* The same for a regular file, not reached through a final link. */
bool read_file(int folder, const char *name, size_t limit, struct buffer *out);
bool write_all(int descriptor, const void *bytes, size_t length);
/* The same for a socket, whose far end may have closed: that brings no signal. */
bool send_all(int socket, const void *bytes, size_t length);

/* Writes to a file of /proc, which wants its text in one piece. */
bool write_setting(const char *path, const char *text);

/* Opens a regular file for reading. Never follows a final link, or blocks on a FIFO. */
int open_regular(int folder, const char *name);
/* Never follows a final link. */
int open_folder(int folder, const char *name);
/* Opens a file that the user named, where - is standard input. Dies if it cannot. */
int open_input(const char *path);
/* All of that file, as it is. what names it if it is larger than limit. */
struct buffer read_input(const char *path, size_t limit, const char *what);

/* A new file with exactly this mode, in place of any file or link of that name. */
int create_file(int folder, const char *name, mode_t mode);
/* create_file() with contents, which are on their way to the disk. Several then share one commit.
 */
int write_ahead(int folder, const char *name, const void *bytes, size_t length, mode_t mode);
/* The same for a file that is open, and is closed on a failure. False for -1. */
bool begin_writing(int file, const void *bytes, size_t length);
/* Closes such a file, once it is on disk. False for -1. */
bool finish_writing(int file);
/* Both at once. */
bool write_durably(int folder, const char *name, const void *bytes, size_t length, mode_t mode);
/* Atomic and durable. name has no slash. Callers exclude each other with a lock. */
bool replace_file(int folder, const char *name, const void *bytes, size_t length, mode_t mode);
#define REPLACEMENT_NAME ".replacement"

/* A file in memory with these contents, positioned at its start. Dies if it cannot. */
int memory_file(const void *bytes, size_t length);
/* The sorted names in a folder, without . and .. */
bool list_folder(int folder, const char *name, struct list *names);
/* Closes every descriptor above 2 except the count that are listed. */
void close_other_descriptors(const int *kept, size_t count);
/* Lets another user open it anew, through /dev/fd, if it is a pipe without a name. Else false. */
bool share_pipe(int descriptor, mode_t mode);
/* Opens /dev/null in place of any closed standard descriptor, so that no file lands there. */
void fill_standard_descriptors(void);
