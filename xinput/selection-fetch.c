/* The owner is the guest, so its sizes are checked, and the watchdog limits its silences. */
#include "xinput/selection.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/base/die.h"
#include "lib/base/text.h"
#include "lib/x11/connection.h"

enum { TYPES_LISTED = 20, TARGETS_READ = 200 };

static bool ask(const struct clipboard *clipboard, xcb_atom_t type)
{
	xcb_convert_selection(clipboard->connection, clipboard->window, clipboard->atoms[SELECTION],
	    type, clipboard->atoms[MAILBOX], clipboard->time);
	for (;;) {
		xcb_generic_event_t *event = clipboard_event(clipboard);

		if ((event->response_type & 0x7f) == XCB_SELECTION_NOTIFY)
			return ((xcb_selection_notify_event_t *)event)->property != XCB_NONE;
		free(event);
	}
}

static void await_part(const struct clipboard *clipboard)
{
	for (bool arrived = false; !arrived;) {
		xcb_property_notify_event_t *event =
		    (xcb_property_notify_event_t *)clipboard_event(clipboard);

		arrived = event->response_type == XCB_PROPERTY_NOTIFY &&
		    event->atom == clipboard->atoms[MAILBOX] &&
		    event->state == XCB_PROPERTY_NEW_VALUE;
		free(event);
	}
}

/* Appends what is in the mailbox, and empties it. Returns its type. */
static xcb_atom_t take(const struct clipboard *clipboard, struct buffer *text)
{
	xcb_get_property_reply_t *reply = xcb_get_property_reply(clipboard->connection,
	    xcb_get_property(clipboard->connection, true, clipboard->window,
		clipboard->atoms[MAILBOX], XCB_GET_PROPERTY_TYPE_ANY, 0, CLIPBOARD_LIMIT / 4),
	    NULL);

	if (!reply)
		connection_lost();
	xcb_atom_t type = reply->type;

	if (type != clipboard->atoms[INCR])
		buffer_append(text, xcb_get_property_value(reply),
		    (size_t)xcb_get_property_value_length(reply));
	if (reply->bytes_after || text->length > CLIPBOARD_LIMIT)
		die(EXIT_REFUSED, "too-large", "the clipboard holds more than the limit of %d MiB",
		    CLIPBOARD_LIMIT >> 20);
	free(reply);
	return type;
}

/* The MIME types among the owner's targets, and whether there is text. */
static struct list list_types(const struct clipboard *clipboard)
{
	struct buffer targets = { 0 };
	struct list types = { 0 };
	xcb_atom_t atom;

	if (ask(clipboard, clipboard->atoms[TARGETS]))
		take(clipboard, &targets);
	for (size_t i = 0;
	     i < MIN(targets.length / sizeof(atom), TARGETS_READ) && types.count < TYPES_LISTED;
	     i++) {
		memcpy(&atom, targets.data + i * sizeof(atom), sizeof(atom));
		xcb_get_atom_name_reply_t *reply = xcb_get_atom_name_reply(
		    clipboard->connection, xcb_get_atom_name(clipboard->connection, atom), NULL);

		if (atom == clipboard->atoms[UTF8_STRING])
			list_add(&types, "text");
		if (reply && memchr(xcb_get_atom_name_name(reply), '/', reply->name_len))
			list_add(&types,
			    text_repair(xcb_get_atom_name_name(reply),
				MIN(reply->name_len, PLAIN_NAME_LIMIT)));
		free(reply);
	}
	return types;
}

static noreturn void refuse_type(const struct clipboard *clipboard)
{
	struct list types = list_types(clipboard);

	die(EXIT_REFUSED, "no-selection", "what is on %s is not %s%s%s", clipboard->name,
	    clipboard->type ? clipboard->type : "text", types.count ? "; it has " : "",
	    types.count ? list_join(&types, ", ") : "");
}

/* Some owners answer any request with the one thing that they have. */
static bool is_as_asked(const struct clipboard *clipboard, xcb_atom_t type)
{
	bool is_text = type == XCB_ATOM_STRING || type == clipboard->atoms[UTF8_STRING] ||
	    type == clipboard->atoms[PLAIN_UTF8];

	return type == clipboard->atoms[CONTENT] ||
	    (is_text && (!clipboard->type || text_starts_with(clipboard->type, "text/plain")));
}

struct buffer clipboard_fetch(const struct clipboard *clipboard)
{
	struct buffer text = { 0 }, converted = { 0 };

	if (!clipboard_owner(clipboard))
		die(EXIT_REFUSED, "no-selection", "%s is empty", clipboard->name);
	if (!ask(clipboard, clipboard->atoms[CONTENT]) &&
	    (clipboard->type || !ask(clipboard, XCB_ATOM_STRING)))
		refuse_type(clipboard);
	xcb_atom_t type = take(clipboard, &text);

	/* An empty part is the last. A notice for a part that we have taken already finds none. */
	for (bool more = type == clipboard->atoms[INCR]; more;) {
		size_t before = text.length;

		await_part(clipboard);
		type = take(clipboard, &text);
		more = type == XCB_NONE || text.length > before;
	}
	if (!is_as_asked(clipboard, type))
		refuse_type(clipboard);
	if (type != XCB_ATOM_STRING || clipboard->type)
		return text;
	for (size_t i = 0; i < text.length; i++)
		text_encode(&converted, (unsigned char)text.data[i]);
	return converted;
}
