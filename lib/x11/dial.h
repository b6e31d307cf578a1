/* Reaching the server of $DISPLAY in two steps, so that a tool can confine itself between them. */
#pragma once

#include <xcb/xcb.h>

struct line {
	int socket;		/* -1 if the server cannot be reached */
	xcb_auth_info_t cookie; /* zeroed if there is none */
};

/* Connects and looks the cookie up. It reads nothing from the server. */
struct line dial(void);
/* Makes the handshake. NULL if that fails. */
xcb_connection_t *dial_greet(struct line *line);
