/* Paths, and finding programs and data. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "lib/base/memory.h"

#define BIN_FOLDER "bin"
#define LIBEXEC_FOLDER "libexec/xwitness"

/* relative, under the prefix that this program runs from: a build tree or an installation. */
char *path_installed(const char *relative);
/* The first executable file called name in the folders of search, or NULL. */
char *path_search(const char *name, const char *search);
/* Whether path is tree or lies below it. Both are absolute and free of links. */
bool path_within(const char *path, const char *tree);
bool path_within_any(const char *path, const struct list *trees);
/* An absolute path without its empty, . and .. components. No link is resolved. */
char *path_tidy(const char *path);
/* The last component. Points into path. */
const char *path_name(const char *path);
/* The name by which a path that may end in a slash, . or .. is known in the folder above it. */
const char *path_own_name(const char *path);
/* All but the last component. */
char *path_parent(const char *path);
/* $PATH, or the usual folders without one. */
const char *path_of_caller(void);
/* name in an XDG folder: that of the variable, else the usual one below HOME. NULL without HOME. */
char *path_of_user(const char *variable, const char *usual, const char *name);
/* Makes a folder and any above it that are missing. Leaves the cause of a failure in errno. */
bool path_make(const char *path, mode_t mode);
/* From the working directory, with no link resolved. A lone dash stays as it is. */
const char *path_absolute(const char *path);
