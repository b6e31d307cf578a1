/* Making a screen look like print, which is what a reader of text is trained on. Pure. */
#pragma once

#include "lib/x11/picture.h"

/*
 * A picture of the same size in which all that stands out from the surface around it is black on
 * white, whatever the colours of the two. Frames and rules are left out, and so is very large type.
 */
struct picture ink_extract(const struct picture *picture);
