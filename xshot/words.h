/* Looking for a phrase among words that were read off a screen. Pure. */
#pragma once

#include "lib/base/box.h"

/*
 * words is an array of boxes, each with its text. Spaces, the case of ASCII letters, and the
 * differences between 0 and O and between 1, l, I and | do not count, since a reader confuses them.
 * Returns the box around the words that hold the phrase, or an empty one.
 */
struct box words_find(const cJSON *words, const char *phrase);
