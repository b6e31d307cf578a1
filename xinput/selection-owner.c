#include "xinput/selection.h"

#include <stdlib.h>
#include <sys/param.h>

#include "lib/base/text.h"

/* More than this goes in parts (INCR), each sent when the requestor deletes the one before. */
enum { PART = 128 << 10, TRANSFER_LIMIT = 32 };
enum { OTHER_FORMS_OF_TEXT = 3 };

struct transfer {
	xcb_window_t requestor; /* 0: free */
	xcb_atom_t property, type;
	const struct buffer *text;
	size_t sent;
};

struct owner {
	const struct clipboard *clipboard;
	const struct buffer *text;
	struct buffer latin1;
	/* A ring, so that requestors that stall are dropped in the end. */
	struct transfer transfers[TRANSFER_LIMIT];
	size_t next;
};

static void put(const struct owner *owner, const struct transfer *to, xcb_atom_t type, uint8_t bits,
    size_t count, const void *data)
{
	xcb_change_property(owner->clipboard->connection, XCB_PROP_MODE_REPLACE, to->requestor,
	    to->property, type, bits, (uint32_t)count, data);
}

/* Empty unless every character fits: STRING is offered only when it is exact. */
static struct buffer to_latin1(const struct buffer *text)
{
	struct buffer latin1 = { 0 };
	uint32_t character;

	buffer_string(&latin1);
	for (size_t at = 0; at < text->length;) {
		at += text_decode(text->data + at, text->length - at, &character);
		if (character > 0xff)
			return (struct buffer){ 0 };
		buffer_append(&latin1, &(unsigned char){ (unsigned char)character }, 1);
	}
	return latin1;
}

static void begin_text(struct owner *owner, struct transfer transfer)
{
	if (transfer.text->length <= PART) {
		put(owner, &transfer, transfer.type, 8, transfer.text->length, transfer.text->data);
		return;
	}
	for (struct transfer *old = owner->transfers; old < owner->transfers + TRANSFER_LIMIT;
	     old++)
		if (old->requestor == transfer.requestor && old->property == transfer.property)
			old->requestor = 0;
	xcb_change_window_attributes(owner->clipboard->connection, transfer.requestor,
	    XCB_CW_EVENT_MASK,
	    &(uint32_t){ XCB_EVENT_MASK_PROPERTY_CHANGE | XCB_EVENT_MASK_STRUCTURE_NOTIFY });
	put(owner, &transfer, owner->clipboard->atoms[INCR], 32, 1,
	    &(uint32_t){ (uint32_t)transfer.text->length });
	owner->transfers[owner->next++ % TRANSFER_LIMIT] = transfer;
}

/* Puts the contents, in the form wanted, in that property. False if there is no such form. */
static bool convert(
    struct owner *owner, xcb_window_t requestor, xcb_atom_t wanted, xcb_atom_t property)
{
	const xcb_atom_t *atoms = owner->clipboard->atoms;
	const xcb_atom_t offered[] = { atoms[TARGETS], atoms[TIMESTAMP], atoms[MULTIPLE],
		atoms[CONTENT], atoms[PLAIN_UTF8], atoms[TEXT], XCB_ATOM_STRING };
	size_t count = owner->latin1.data ? LENGTH(offered) : LENGTH(offered) - 1, at = 0;
	struct transfer transfer = { requestor, property,
		wanted == atoms[TEXT] ? atoms[UTF8_STRING] : wanted,
		wanted == XCB_ATOM_STRING ? &owner->latin1 : owner->text, 0 };

	if (owner->clipboard->type)
		count = LENGTH(offered) - OTHER_FORMS_OF_TEXT;
	while (at < count && offered[at] != wanted)
		at++;
	if (at == count || wanted == atoms[MULTIPLE])
		return false;
	if (wanted == atoms[TARGETS])
		put(owner, &transfer, XCB_ATOM_ATOM, 32, count, offered);
	else if (wanted == atoms[TIMESTAMP])
		put(owner, &transfer, XCB_ATOM_INTEGER, 32, 1, &owner->clipboard->time);
	else
		begin_text(owner, transfer);
	return true;
}

/* The property lists pairs of a form and a property. Each that fails has its form struck out. */
static bool convert_several(struct owner *owner, xcb_window_t requestor, xcb_atom_t property)
{
	xcb_connection_t *connection = owner->clipboard->connection;
	xcb_get_property_reply_t *list = xcb_get_property_reply(connection,
	    xcb_get_property(connection, false, requestor, property, XCB_GET_PROPERTY_TYPE_ANY, 0,
		2 * TRANSFER_LIMIT),
	    NULL);
	bool usable = list && list->format == 32 && !list->bytes_after;

	if (usable) {
		xcb_atom_t *pairs = xcb_get_property_value(list);

		for (uint32_t i = 0; i + 1 < list->value_len; i += 2)
			if (!convert(owner, requestor, pairs[i], pairs[i + 1]))
				pairs[i] = XCB_NONE;
		put(owner, &(struct transfer){ .requestor = requestor, .property = property },
		    list->type, 32, list->value_len, pairs);
	}
	free(list);
	return usable;
}

static void answer(struct owner *owner, const xcb_selection_request_event_t *request)
{
	xcb_atom_t wanted = request->target,
		   property = request->property ? request->property : wanted;
	bool converted = wanted == owner->clipboard->atoms[MULTIPLE] ?
	    convert_several(owner, request->requestor, property) :
	    convert(owner, request->requestor, wanted, property);
	/* xcb sends 32 bytes, whatever the size of the event's structure. */
	union {
		char bytes[32];
		xcb_selection_notify_event_t event;
	} reply = { { 0 } };

	reply.event = (xcb_selection_notify_event_t){ .response_type = XCB_SELECTION_NOTIFY,
		.time = request->time,
		.requestor = request->requestor,
		.selection = request->selection,
		.target = wanted,
		.property = converted ? property : XCB_NONE };
	xcb_send_event(owner->clipboard->connection, false, request->requestor,
	    XCB_EVENT_MASK_NO_EVENT, reply.bytes);
}

/* Returns whether the transfer is still going on. An empty part ends it. */
static bool advance(
    const struct owner *owner, struct transfer *transfer, const xcb_generic_event_t *event)
{
	const xcb_property_notify_event_t *change = (const xcb_property_notify_event_t *)event;

	if (event->response_type == XCB_DESTROY_NOTIFY &&
	    ((const xcb_destroy_notify_event_t *)event)->window == transfer->requestor)
		transfer->requestor = 0;
	if (transfer->requestor && event->response_type == XCB_PROPERTY_NOTIFY &&
	    change->state == XCB_PROPERTY_DELETE && change->window == transfer->requestor &&
	    change->atom == transfer->property) {
		size_t length = MIN(PART, transfer->text->length - transfer->sent);

		put(owner, transfer, transfer->type, 8, length,
		    transfer->text->data + transfer->sent);
		transfer->sent += length;
		if (length == 0)
			transfer->requestor = 0;
	}
	return transfer->requestor != 0;
}

void clipboard_serve(const struct clipboard *clipboard, const struct buffer *text)
{
	struct owner owner = {
		.clipboard = clipboard,
		.text = text,
	};

	if (!clipboard->type)
		owner.latin1 = to_latin1(text);
	for (bool owning = true, busy = false; owning || busy;) {
		xcb_generic_event_t *event = clipboard_event(clipboard);

		if (event->response_type == XCB_SELECTION_REQUEST)
			answer(&owner, (const xcb_selection_request_event_t *)event);
		owning = owning && event->response_type != XCB_SELECTION_CLEAR;
		busy = false;
		for (size_t i = 0; i < TRANSFER_LIMIT; i++)
			busy |= advance(&owner, &owner.transfers[i], event);
		free(event);
	}
	/* A round trip, so that the last part is with the server before we go. */
	clipboard_owner(clipboard);
}
