/*
 * A picture that is taken while the screen comes to rest, and that goes to nobody. The real one is
 * taken afterwards, and most often has the same pixels. It then needs neither hashing nor
 * deflating.
 */
#pragma once

#include "lib/x11/camera.h"

struct print {
	struct buffer png;
	struct digest pixels;
};

/* It does nothing if there is no such window. */
void rehearse(struct camera *camera);
/* If so, the next shot is best taken without a digest. */
bool rehearsal_is_kept(void);
/* Ends the shot's hasher, and drops what was rehearsed. */
struct print rehearsal_print(const struct shot *shot);
