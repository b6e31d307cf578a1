/*
 * xmaximize: give the screen to a window that has left its size to a window manager, when there is
 * none. LibreOffice opens a file in a window of 24 by 26 pixels that asks to be maximized.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/options.h"
#include "lib/x11/dial.h"

/* A window that is larger than this has a size of its own, on which scripts may depend. */
enum { LARGEST_USELESS = 100, MOST_STATES = 32 };
enum { STATE, MAXIMIZED, FULLSCREEN, ATOMS };

static const struct syntax syntax = { "xmaximize (with DISPLAY and XAUTHORITY set)", "",
	.command_at = 0 };
static xcb_atom_t atoms[ATOMS];

static void listen_on_roots(xcb_connection_t *connection)
{
	static const char *const names[ATOMS] = { "_NET_WM_STATE", "_NET_WM_STATE_MAXIMIZED_VERT",
		"_NET_WM_STATE_FULLSCREEN" };

	for (xcb_screen_iterator_t each = xcb_setup_roots_iterator(xcb_get_setup(connection));
	     each.rem; xcb_screen_next(&each))
		xcb_change_window_attributes(connection, each.data->root, XCB_CW_EVENT_MASK,
		    &(uint32_t){ XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY });
	/* The answers also show that the server has taken those requests. */
	for (size_t i = 0; i < ATOMS; i++) {
		xcb_intern_atom_reply_t *reply = xcb_intern_atom_reply(connection,
		    xcb_intern_atom(connection, false, (uint16_t)strlen(names[i]), names[i]), NULL);

		if (!reply)
			die(EXIT_REFUSED, "not-running", "the X server went away");
		atoms[i] = reply->atom;
		free(reply);
	}
}

static bool asks_for_screen(xcb_connection_t *connection, xcb_window_t window)
{
	xcb_get_property_reply_t *reply = xcb_get_property_reply(connection,
	    xcb_get_property(
		connection, false, window, atoms[STATE], XCB_ATOM_ATOM, 0, MOST_STATES),
	    NULL);
	const xcb_atom_t *states = reply ? xcb_get_property_value(reply) : NULL;
	bool asks = false;

	for (uint32_t i = 0; reply && reply->format == 32 && i < reply->value_len; i++)
		asks |= states[i] == atoms[MAXIMIZED] || states[i] == atoms[FULLSCREEN];
	free(reply);
	return asks;
}

static xcb_get_geometry_reply_t *measure(xcb_connection_t *connection, xcb_window_t window)
{
	return xcb_get_geometry_reply(connection, xcb_get_geometry(connection, window), NULL);
}

static void maximize_if_useless(
    xcb_connection_t *connection, xcb_window_t window, xcb_window_t root)
{
	xcb_get_geometry_reply_t *size = measure(connection, window),
				 *screen = measure(connection, root);

	if (size && screen && (size->width <= LARGEST_USELESS || size->height <= LARGEST_USELESS))
		xcb_configure_window(connection, window,
		    XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_WIDTH |
			XCB_CONFIG_WINDOW_HEIGHT,
		    (uint32_t[]){ 0, 0, screen->width, screen->height });
	xcb_flush(connection);
	free(size);
	free(screen);
}

int main(int argc, char **argv)
{
	die_without_json();
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));

	options_expect(&arguments, 0, 0);
	struct line line = dial();

	confine(&(struct confinement){ 0 });
	xcb_connection_t *connection = dial_greet(&line);

	if (!connection)
		die(EXIT_REFUSED, "no-display",
		    "cannot open the display; check DISPLAY and XAUTHORITY");
	listen_on_roots(connection);
	write_all(STDOUT_FILENO, "\n", 1);
	for (xcb_generic_event_t *event; (event = xcb_wait_for_event(connection)); free(event)) {
		const xcb_map_notify_event_t *map = (xcb_map_notify_event_t *)event;

		if (event->response_type == XCB_MAP_NOTIFY && !map->override_redirect &&
		    asks_for_screen(connection, map->window))
			maximize_if_useless(connection, map->window, map->event);
	}
	return EXIT_DONE;
}
