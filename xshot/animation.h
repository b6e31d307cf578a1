/* Animated PNG. */
#pragma once

#include "lib/x11/picture.h"

/* From PNG files, on a canvas that holds the largest. It repeats for ever. */
struct buffer animation_encode(
    const struct buffer *files, const char *const *names, size_t count, int frame_ms);
