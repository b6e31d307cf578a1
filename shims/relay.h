/* What the parts of genera-x11.so share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LEGACY_KEYS_PER_MODIFIER = 18 };

/* The map that Genera asks for. Today's servers refuse it, because it lists keys twice. */
extern const unsigned char legacy_map[8][LEGACY_KEYS_PER_MODIFIER];

/* False if no more descriptors can be tracked. */
bool relay_track(int descriptor);
void relay_forget(int descriptor);
/* Writes to standard error, past our own write(). */
void relay_say(const char *text, size_t length);
