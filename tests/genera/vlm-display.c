/* The stand-in's two windows, and the X requests for which the real VLM needs the shim. */
#include "tests/genera/vlm.h"

#include <X11/Xproto.h>
#include <X11/Xutil.h>
#include <X11/keysym.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/address.h"
#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/text.h"

enum { MENU_X = 700, MENU_Y = 260, MENU_WIDTH = 220, ROW = 30, BREAK_ITEM = 3 };

static const char *const menu_items[] = { "System Menu", "Create", "Select", "Emergency Break",
	"Refresh" };

struct pane {
	Display *display;
	Window window;
	GC pen;
};

static struct pane cold_load, console;
static struct buffer reader; /* all that the Cold Load window shows below its heading */
static size_t form_start;
static bool menu_open;
static int highlighted = -1;
static Time pressed_at;
static const char *own_name;
static unsigned int meta_mask, super_mask;

static struct pane open_pane(const char *name, const char *geometry, const char *title)
{
	struct pane pane = { .display = XOpenDisplay(name) };
	int size[2];

	if (!pane.display || !parse_integers(geometry, 'x', 2, size))
		give_up("cannot open %s at %s", name, geometry);
	pane.window = XCreateSimpleWindow(pane.display, DefaultRootWindow(pane.display), 0, 0,
	    (unsigned int)size[0], (unsigned int)size[1], 0, 0, 0xffffff);
	pane.pen = XCreateGC(pane.display, pane.window, GCFont,
	    &(XGCValues){ .font = XLoadFont(pane.display, "10x20") });
	XStoreName(pane.display, pane.window, title);
	XSelectInput(pane.display, pane.window,
	    ExposureMask | KeyPressMask | KeyReleaseMask | ButtonPressMask | PointerMotionMask);
	return pane;
}

static void draw_text(const struct pane *pane, int x, int y, const char *text)
{
	for (char *rest = copy_string(text), *line; (line = strsep(&rest, "\n")); y += ROW)
		XDrawString(pane->display, pane->window, pane->pen, x, y, line, (int)strlen(line));
}

static void draw(void)
{
	XClearWindow(cold_load.display, cold_load.window);
	draw_text(&cold_load, 20, 40,
	    format("Stand-in Cold Load Stream: Emergency Break\n\n%s", buffer_string(&reader)));
	XClearWindow(console.display, console.window);
	draw_text(&console, 20, 40,
	    "This is a stand-in, not Genera.\nThe right button opens its System Menu.\n\nCommand:");
	for (int i = 0; menu_open && i < (int)LENGTH(menu_items); i++) {
		XDrawRectangle(console.display, console.window, console.pen, MENU_X,
		    MENU_Y + i * ROW, MENU_WIDTH, ROW);
		draw_text(&console, MENU_X + 10, MENU_Y + i * ROW + 22,
		    format("%s %s", i == highlighted ? ">" : " ", menu_items[i]));
	}
}

static void set_cold_load_modifiers(Display *display)
{
	XGrabServer(display);
	XModifierKeymap *live = XGetModifierMapping(display);
	struct buffer request = make_map_request(display, live);
	XModifierKeymap wanted = { request.data[1],
		(KeyCode *)request.data + sz_xSetModifierMappingReq };

	meta_mask = modifier_of(display, live, XK_Meta_L);
	super_mask = modifier_of(display, live, XK_Super_L);
	if (modifier_of(display, live, XK_Left) != Mod2Mask)
		give_up("Left is not in Mod2");
	if (!misbehaves("no-typed-map") && XSetModifierMapping(display, &wanted) != MappingSuccess)
		give_up("the Cold Load window's modifier map was refused");
	XUngrabServer(display);
}

void cold_load_open(const char *display, const char *geometry, struct in_addr own)
{
	const struct hostent *host = gethostbyaddr(&own, sizeof(own), AF_INET);

	own_name = host ? copy_string(host->h_name) : format("INTERNET|%s", ipv4_text(own));
	cold_load = open_pane(display, geometry, format("%s VLM Debugger", own_name));
	set_cold_load_modifiers(cold_load.display);
	XMapWindow(cold_load.display, cold_load.window);
	XSync(cold_load.display, False);
}

void cold_load_note_lisp(void)
{
	XStoreName(cold_load.display, cold_load.window, format("%s Cold Load Stream", own_name));
	XSync(cold_load.display, False);
}

/* Xlib has made the socket non-blocking, and the server may write a reply in parts. */
static void receive(int relay, unsigned char *bytes, size_t length)
{
	for (ssize_t got = 0; length > 0; bytes += got, length -= (size_t)got)
		if (!readable_by(relay, NO_DEADLINE) || (got = read(relay, bytes, length)) <= 0)
			give_up("the relay's connection broke");
}

static void send_bytes(int relay, const void *request, size_t length)
{
	if (!write_all(relay, request, length))
		die_system("cannot write to the relay");
}

struct reply {
	unsigned char head[32], rest[1024];
};

/* Or an error. Events, which have a first byte above 1, are passed over. */
static struct reply next_reply(int relay)
{
	struct reply reply;

	do
		receive(relay, reply.head, sizeof(reply.head));
	while (reply.head[0] > X_Reply);
	if (reply.head[0] == X_Reply)
		receive(relay, reply.rest, 4 * (size_t)reply.head[4]);
	return reply;
}

static struct reply grab_and_read_map(int relay)
{
	static const xReq requests[] = { { X_GrabServer, 0, 1 }, { X_GetModifierMapping, 0, 1 },
		{ X_UngrabServer, 0, 1 } };

	if (misbehaves("no-grab-write"))
		send_bytes(relay, requests + 1, sz_xReq);
	else
		send_bytes(
		    relay, requests, (size_t)sz_xReq * (misbehaves("long-grab-write") ? 3 : 2));
	return next_reply(relay);
}

/* The request is left in a file, for a test to take its digest. */
static bool set_console_modifiers(int relay)
{
	struct reply reply = grab_and_read_map(relay);
	struct buffer request =
	    make_map_request(cold_load.display, &(XModifierKeymap){ reply.head[1], reply.rest });

	if (!write_durably(AT_FDCWD, "map-request", request.data, request.length, 0644))
		die_system("cannot save the request");
	if (misbehaves("no-map-write"))
		return true;
	if (misbehaves("long-map-write"))
		buffer_append(&request, &(xReq){ X_NoOperation, 0, 1 }, sz_xReq);
	if (misbehaves("other-order"))
		swab("\x32\x3e", request.data + sz_xSetModifierMappingReq, 2);
	send_bytes(relay, request.data, request.length);
	reply = next_reply(relay);
	return reply.head[0] == X_Reply && reply.head[1] == MappingSuccess;
}

void console_open(const char *display, const char *geometry)
{
	/* Xlib loses count of a connection that is written to behind its back, so this one is
	 * apart. */
	Display *relay = XOpenDisplay(display);

	if (!relay)
		give_up("cannot open %s", display);
	XSync(relay, False);
	bool accepted = set_console_modifiers(ConnectionNumber(relay));

	/* If the grab had been real, this would hang. */
	console = open_pane(display, geometry, "Genera on DIS-LOCAL-HOST");
	/* A refusal is Lisp's trouble, and does not end the VLM. */
	if (accepted && !misbehaves("no-main-window"))
		XMapRaised(console.display, console.window);
}

static void evaluate(void)
{
	const char *form = buffer_string(&reader) + form_start;
	char *end = NULL;
	long sum = 0;

	for (const char *at = text_starts_with(form, "(+ ") ? form + 2 : ""; *at == ' '; at = end)
		sum += strtol(at + 1, &end, 10);
	buffer_append_string(
	    &reader, text_equal(end, ")") ? format("\nResult %ld\n", sum) : "\nUnreadable\n");
	form_start = reader.length;
}

static void take_key(const char *where, XKeyEvent *event)
{
	char typed[8];
	KeySym keysym;
	int length = XLookupString(event, typed, sizeof(typed), &keysym, NULL);

	fprintf(stderr, "%s key %s%s%s%s%s\n", where, event->state & ControlMask ? "control-" : "",
	    event->state & meta_mask ? "meta-" : "", event->state & super_mask ? "super-" : "",
	    event->state & ShiftMask ? "shift-" : "", XKeysymToString(keysym));
	pressed_at = event->time;
	if (event->display != cold_load.display)
		return;
	if (keysym == XK_KP_End && reader.length)
		evaluate();
	else if (keysym == XK_F5)
		XRaiseWindow(console.display, console.window);
	else if (length == 1 && *typed >= ' ' && reader.length)
		buffer_append(&reader, typed, 1);
}

static void take_pointer(int x, int y, unsigned int button)
{
	highlighted =
	    x >= MENU_X && x < MENU_X + MENU_WIDTH && y >= MENU_Y ? (y - MENU_Y) / ROW : -1;
	if (button == Button1 && menu_open && highlighted == BREAK_ITEM) {
		buffer_append_string(&reader, "Eval:\n");
		form_start = reader.length;
		XRaiseWindow(cold_load.display, cold_load.window);
	}
	if (button)
		menu_open = button == Button3;
}

static bool take_events(const struct pane *pane, const char *where)
{
	bool any = false;

	for (XEvent event; XPending(pane->display); any = true) {
		XNextEvent(pane->display, &event);
		if (event.type == KeyPress)
			take_key(where, &event.xkey);
		if (event.type == KeyRelease)
			fprintf(stderr, "%s held %lu ms\n", where, event.xkey.time - pressed_at);
		if (pane == &console && event.type == MotionNotify)
			take_pointer(event.xmotion.x, event.xmotion.y, 0);
		if (pane == &console && event.type == ButtonPress)
			take_pointer(event.xbutton.x, event.xbutton.y, event.xbutton.button);
	}
	return any;
}

void console_run(int until)
{
	struct pollfd watched[] = { { until, POLLIN, 0 },
		{ ConnectionNumber(cold_load.display), POLLIN, 0 },
		{ ConnectionNumber(console.display), POLLIN, 0 } };

	do
		while (take_events(&cold_load, "cold-load") || take_events(&console, "main"))
			draw();
	while (poll_until(watched, LENGTH(watched), NO_DEADLINE) && !watched[0].revents);
}
