/* The flags of Debian's, Fedora's and Arch's xvfb-run, in terms of our own. */
#pragma once

#include "lib/base/options.h"

/* The words of run, with each of xvfb-run's flags as one long option: -an1 gives two. */
const char *const *xvfb_run_spell_out(const struct syntax *syntax, const char *const *words);
/* Replaces them with the options that they amount to. Dies, naming it, on one that cannot be. */
struct arguments xvfb_run_translate(const struct arguments *arguments, bool gl_by_default);
