/* The two sides of X's CLIPBOARD selection, as the ICCCM has them. */
#pragma once

#include <xcb/xcb.h>

#include "lib/base/file.h"

enum selection_atom {
	CLIPBOARD,
	TARGETS,
	TIMESTAMP,
	UTF8_STRING,
	PLAIN_UTF8,
	TEXT,
	INCR,
	MAILBOX,
	SELECTION_ATOMS
};

struct clipboard {
	xcb_connection_t *connection;
	xcb_atom_t atoms[SELECTION_ATOMS];
	xcb_window_t window;
	xcb_timestamp_t time; /* the server's, when we began */
};

/* The next event. Dies if the server has gone. The caller frees it. */
xcb_generic_event_t *clipboard_event(const struct clipboard *clipboard);
xcb_window_t clipboard_owner(const struct clipboard *clipboard);

/* Answers requests for text until another client takes the selection. */
void clipboard_serve(const struct clipboard *clipboard, const struct buffer *text);
/* What the owner has, as UTF-8 if it is truthful. Dies if it has no text, or too much. */
struct buffer clipboard_fetch(const struct clipboard *clipboard);
