/* What the keeper provides for xkb-memo in the X server's sandbox. */
#pragma once

#define REAL_XKBCOMP "/host/xkbcomp"

/* A file in memory, with the last answer. */
enum { FD_KEYMAP = 14 };
