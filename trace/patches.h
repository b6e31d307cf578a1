/* What has to be stored to get from one picture to the next. Pure. */
#pragma once

#include "lib/x11/picture.h"

/*
 * Brings screen up to date with part, which lies at x,y of it, and adds the boxes of screen in
 * which anything changed. Changes that lie far apart, such as a letter and a status line, get one
 * each.
 */
void patches_apply(
    const struct picture *screen, const struct picture *part, int x, int y, struct boxes *changed);
