/* The Cold Load window is an ordinary Xlib client, so its needs are met at Xlib's own calls. */
#include <X11/Xlibint.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "shims/mismatch.h"
#include "shims/next.h"
#include "shims/relay.h"

typedef Bool converter(Display *display, XEvent *event, xEvent *wire);

/* Attached to its Display, which frees it after the last event has been converted. */
struct state {
	converter *replaced[LeaveNotify + 1];
	atomic_uint suppressed_grabs;
};

static int free_state(XExtData *data)
{
	free(data->private_data);
	return 0;
}

/* NULL for a Display that was not opened through us. */
static struct state *state_of(Display *display)
{
	for (XExtData *data = *XEHeadOfExtensionList((XEDataObject){ .display = display }); data;
	     data = data->next)
		if (data->free_private == free_state)
			return (struct state *)(void *)data->private_data;
	return NULL;
}

static Time *time_field(XEvent *event, int type)
{
	if (type == KeyPress || type == KeyRelease)
		return &event->xkey.time;
	if (type == ButtonPress || type == ButtonRelease)
		return &event->xbutton.time;
	return type == MotionNotify ? &event->xmotion.time : &event->xcrossing.time;
}

/* The server's own clock: milliseconds since boot, in 32 bits. */
static Time now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	uint32_t milliseconds = (uint32_t)(time.tv_sec * 1000 + time.tv_nsec / 1000000);

	return milliseconds == CurrentTime ? 1 : milliseconds;
}

static Bool convert(Display *display, XEvent *event, xEvent *wire)
{
	int type = wire->u.u.type & 0x7f;
	const struct state *state = state_of(display);
	Bool kept = state ? state->replaced[type](display, event, wire) : False;

	if (kept && *time_field(event, type) == CurrentTime)
		*time_field(event, type) = now();
	return kept;
}

static bool attach(Display *display)
{
	XExtData *data = calloc(1, sizeof(*data));
	struct state *state = calloc(1, sizeof(*state));
	const XExtCodes *codes = data && state ? XAddExtension(display) : NULL;

	if (!codes || !relay_track(ConnectionNumber(display))) {
		free(data);
		free(state);
		return false;
	}
	*data = (XExtData){ .number = codes->extension,
		.free_private = free_state,
		.private_data = (XPointer)state };
	XAddToExtensionList(XEHeadOfExtensionList((XEDataObject){ .display = display }), data);
	for (int type = KeyPress; type <= LeaveNotify; type++)
		state->replaced[type] = XESetWireToEvent(display, type, convert);
	return true;
}

Display *XOpenDisplay(const char *name)
{
	Display *display = NEXT(XOpenDisplay)(name);

	/* Without its state a Display would send the very requests that we are here to stop. */
	if (!display || attach(display))
		return display;
	NEXT(XCloseDisplay)(display);
	return NULL;
}

int XCloseDisplay(Display *display)
{
	/* First, because another thread may be given the number as soon as it is closed. */
	relay_forget(ConnectionNumber(display));
	return NEXT(XCloseDisplay)(display);
}

/* xvfb-guard has put in place the rows from which this map is made. */
int XSetModifierMapping(Display *display, XModifierKeymap *map)
{
	if (state_of(display) && map->max_keypermod == LEGACY_KEYS_PER_MODIFIER &&
	    memcmp(map->modifiermap, legacy_map, sizeof(legacy_map)) == 0)
		return MappingSuccess;
	if (state_of(display) && map->max_keypermod > 0)
		mismatch_report_map(map->modifiermap, (size_t)map->max_keypermod);
	return NEXT(XSetModifierMapping)(display, map);
}

int XGrabServer(Display *display)
{
	struct state *state = state_of(display);

	if (!state)
		return NEXT(XGrabServer)(display);
	state->suppressed_grabs++;
	return 1;
}

int XUngrabServer(Display *display)
{
	struct state *state = state_of(display);

	if (!state)
		return NEXT(XUngrabServer)(display);
	for (unsigned int grabs = state->suppressed_grabs; grabs > 0;)
		if (atomic_compare_exchange_weak(&state->suppressed_grabs, &grabs, grabs - 1))
			return 1;
	/* It ends a grab that went round us. Left in the buffer, it would keep the server frozen.
	 */
	XLockDisplay(display);
	int result = NEXT(XUngrabServer)(display);

	XFlush(display);
	XUnlockDisplay(display);
	return result;
}
