/* The two sides of an X selection, as the ICCCM has them. */
#pragma once

#include <xcb/xcb.h>

#include "lib/base/file.h"

enum selection_atom {
	SELECTION, /* CLIPBOARD or PRIMARY */
	CONTENT,   /* the type that was asked for, or else UTF8_STRING */
	MULTIPLE,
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
	const char *name, *type; /* type is NULL for text */
	xcb_window_t window;
	xcb_timestamp_t time; /* the server's, when we made our claim or request */
};

/* The next event. Dies if the server has gone. The caller frees it. */
xcb_generic_event_t *clipboard_event(const struct clipboard *clipboard);
xcb_window_t clipboard_owner(const struct clipboard *clipboard);

/* Answers requests for the contents until another client takes the selection. */
void clipboard_serve(const struct clipboard *clipboard, const struct buffer *text);
/* What the owner has, text as UTF-8 if it is truthful. Dies if it has nothing of the type, or too
 * much. */
struct buffer clipboard_fetch(const struct clipboard *clipboard);
