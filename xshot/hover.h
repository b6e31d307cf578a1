/* Recognizing a picture that the pointer has lit up. Pure. */
#pragma once

#include "xshot/match.h"

/* Whether the frame has the pattern's shapes, in any shades, at or just beside that point. */
bool pattern_is_shaded_at(const struct pattern *pattern, const struct picture *frame, int x, int y);
