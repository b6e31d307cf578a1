#include "trace/rfb.h"

#include <stdlib.h>

#include "lib/base/memory.h"

enum { KEY_EVENT = 4, POINTER_EVENT = 5, CUT_TEXT = 6 };

/* After its fixed part, a message may have a number of items, which it gives at some place. */
static const struct shape {
	uint8_t type, fixed, count_at, count_size, item_size;
} shapes[] = {
	{ 0, 20, 0, 0, 0 }, /* SetPixelFormat */
	{ 2, 4, 2, 2, 4 },  /* SetEncodings */
	{ 3, 10, 0, 0, 0 }, /* FramebufferUpdateRequest */
	{ KEY_EVENT, 8, 0, 0, 0 }, { POINTER_EVENT, 6, 0, 0, 0 }, { CUT_TEXT, 8, 4, 4, 1 },
	{ 250, 4, 0, 0, 0 },  /* xvp */
	{ 251, 8, 6, 1, 16 }, /* SetDesktopSize */
};

static uint32_t number_at(const uint8_t *bytes, size_t size)
{
	uint32_t number = 0;

	while (size-- > 0)
		number = number << 8 | *bytes++;
	return number;
}

static struct gesture gesture_of(const uint8_t *bytes)
{
	if (*bytes == KEY_EVENT)
		return (struct gesture){ true, bytes[1] != 0, .keysym = number_at(bytes + 4, 4) };
	return (struct gesture){ .buttons = bytes[1],
		.x = (int)number_at(bytes + 2, 2),
		.y = (int)number_at(bytes + 4, 2) };
}

struct rfb_message rfb_parse(const uint8_t *bytes, size_t length)
{
	const struct shape *shape = shapes;

	while (length && shape < shapes + LENGTH(shapes) && shape->type != *bytes)
		shape++;
	if (shape == shapes + LENGTH(shapes))
		return (struct rfb_message){ .kind = RFB_UNKNOWN };
	if (length < shape->fixed)
		return (struct rfb_message){ .kind = RFB_INCOMPLETE };
	/* The extended clipboard gives its length as a negative number. */
	size_t items =
	    (size_t)llabs((int32_t)number_at(bytes + shape->count_at, shape->count_size));
	struct rfb_message message = { RFB_OTHER,
		.length = shape->fixed + items * shape->item_size };

	if (shape->type == CUT_TEXT)
		message.kind = RFB_CLIPBOARD;
	else if (length < message.length)
		message.kind = RFB_INCOMPLETE;
	else if (shape->type == KEY_EVENT || shape->type == POINTER_EVENT)
		message = (struct rfb_message){ RFB_GESTURE, message.length, gesture_of(bytes) };
	return message;
}
