#pragma once

/* The rows of X's modifier map, in order. */
#define MODIFIER_NAMES "shift", "lock", "control", "mod1", "mod2", "mod3", "mod4", "mod5"

enum { MODIFIER_COUNT = 8, FIRST_KEYCODE = 8, LAST_KEYCODE = 255 };
