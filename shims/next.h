#pragma once

#include <dlfcn.h>

/* The definition of name that ours hides. POSIX allows this cast, which ISO C does not. */
#define NEXT(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))
