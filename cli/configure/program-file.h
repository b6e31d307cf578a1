/* What can be told of a program from its file, which is named by an absolute path. */
#pragma once

#include <stdbool.h>

#include "lib/base/memory.h"

/* The path itself, and then where each link leads in turn. */
struct list program_hops(const char *path);
/* The beginning of a script; NULL if it is none. */
const char *program_script_text(const char *path);
/* What a script names after its #!, if that is an absolute path; else NULL. */
const char *program_interpreter(const char *path);
/* Whether it is linked with a library that draws only through OpenGL. */
bool program_needs_gl(const char *path);
/* "snap" or "Flatpak" if it only asks that system to run the real program; else NULL. */
const char *program_container(const char *path);
