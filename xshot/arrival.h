/* Taking a picture of a window that may not be there yet, or not be painted. */
#pragma once

#include "lib/x11/camera.h"

/*
 * Waits for up to patience in all, and the picture then has its time limit anew. Dies if no window
 * comes; one that stays blank is shot so.
 */
struct shot shoot_on_arrival(
    struct camera *camera, struct box region, int64_t patience, int64_t limit, bool with_digest);
