#include "tests/genera/below.h"

#include <X11/Xlibint.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "shims/next.h"

struct below below = { .descriptor = -1 };

static Bool (*replaced)(Display *, XEvent *, xEvent *);

ssize_t write(int descriptor, const void *bytes, size_t length)
{
	if (descriptor != below.descriptor)
		return NEXT(write)(descriptor, bytes, length);
	if (below.allowance == 0) {
		errno = EAGAIN;
		return -1;
	}
	length = length < below.allowance ? length : below.allowance;
	memcpy(below.written + below.length, bytes, length);
	below.length += length;
	return (ssize_t)length;
}

static Bool convert(Display *display, XEvent *event, xEvent *wire)
{
	Bool kept = replaced(display, event, wire);

	if (event->xkey.keycode == MARKED_CODE)
		event->xkey.time = MARK;
	return kept && event->xkey.keycode != DROPPED_CODE;
}

Display *XOpenDisplay(const char *name)
{
	Display *display = NEXT(XOpenDisplay)(name);

	if (display)
		replaced = XESetWireToEvent(display, KeyPress, convert);
	return display;
}
