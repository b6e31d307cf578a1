/* What a window says of itself, by the ICCCM, the EWMH and Motif's hints. */
#pragma once

#include "lib/x11/scene.h"

enum {
	NET_NAME,
	NAME,
	CLASS,
	TRANSIENT_FOR,
	TYPE,
	STATE,
	HINTS,
	MOTIF_HINTS,
	READY,
	PROTOCOLS,
	PROPERTY_COUNT
};

xcb_atom_t property_name(const struct scene *scene, int property);
/* properties has a reply, or NULL, for each of those. */
void properties_take(
    const struct scene *scene, struct window *window, xcb_get_property_reply_t *const *properties);
