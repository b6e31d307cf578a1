/*
 * The files in which a session's Xvfb keeps its screens. Reading one takes a fraction of the time
 * that its pixels take through the socket.
 */
#pragma once

#include "lib/base/box.h"

/* Rows of pixels, in the server's own format. */
struct strip {
	const uint8_t *pixels;
	size_t stride;
};

/* Before the tool is confined. Outside a session there are none. */
void framebuffer_open(void);
/* For a resident. */
void framebuffer_keep(void);
bool framebuffer_is_open(int screen);
/* Takes what has been read out of our resident memory. The views stay good. */
void framebuffer_let_go(int screen);
/* They hold still only while the server is grabbed. Dies if the file does not have that box. */
struct strip framebuffer_view(int screen, struct box box, size_t pixel_size);
