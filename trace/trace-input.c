/*
 * trace-input: count, through the RECORD extension, the input that the server delivered and that
 * came from no client that recordctl has vouched for. Which keys they were never leaves here.
 */
#include <X11/Xlib-xcb.h>
#include <X11/Xproto.h>
#include <X11/extensions/record.h>
#include <X11/extensions/xtestconst.h>
#include <X11/extensions/xtestproto.h>
#include <byteswap.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/x11/connection.h"
#include "lib/x11/dial.h"
#include "trace/questions.h"
#include "trace/tally.h"

/* RECORD's requests, from its specification; all but the first two name a context first. */
enum { RECORD_FIRST_CHANGE = 2, RECORD_LAST_CHANGE = 7 };
/* Where the event lies in a SendEvent request, and what marks an event as sent. */
enum { SENT_EVENT_AT = 12, SENT_MARK = 0x80 };

static const struct syntax syntax = { "trace-input", "", .command_at = 0 };

struct observer {
	/* A connection that is recording can make no request, so there are two. */
	Display *control, *data;
	XRecordContext context;
	int xtest, record; /* their major opcodes */
	uint32_t own_client;
	struct tally tally;
	bool began, caught_up, told;
};

static xcb_connection_t *next_connection;

/* Xlib calls this name for its connection: see lib/x11/display.c, which has room for only one. */
xcb_connection_t *xcb_connect(const char *name, int *screen)
{
	(void)name;
	(void)screen;
	return next_connection;
}

static int lose_server(Display *display)
{
	(void)display;
	die(EXIT_REFUSED, "not-running",
	    "the X server went away, or closed the observer's connection");
}

static noreturn void lose_sight(void)
{
	die(EXIT_REFUSED, "unobserved", "another client has changed or ended the recording");
}

static int take_error(Display *display, XErrorEvent *error)
{
	(void)display;
	(void)error;
	lose_sight();
}

static Display *greet(struct line *line)
{
	Display *display = (next_connection = dial_greet(line)) ? XOpenDisplay(NULL) : NULL;

	if (!display)
		die(EXIT_REFUSED, "no-display",
		    "cannot open the display; check DISPLAY and XAUTHORITY");
	return display;
}

static bool is_input(int type)
{
	return type >= KeyPress && type <= MotionNotify;
}

/* A request in the long form has its length after its first word. Returns NULL past its end. */
static const uint8_t *field_of(const XRecordInterceptData *item, size_t at)
{
	at += item->data[2] || item->data[3] ? 0 : 4;
	return at + 4 <= 4 * item->data_len ? item->data + at : NULL;
}

static bool names_our_context(const struct observer *observer, const XRecordInterceptData *item)
{
	uint32_t named = 0;

	if (field_of(item, 4))
		memcpy(&named, field_of(item, 4), sizeof(named));
	return (item->client_swapped ? bswap_32(named) : named) == observer->context;
}

static void take_request(struct observer *observer, const XRecordInterceptData *item)
{
	uint32_t client = (uint32_t)item->id_base;
	int major = item->data[0];
	const uint8_t *first = field_of(item, 4), *sent = field_of(item, SENT_EVENT_AT);

	if (major == X_NoOperation)
		observer->caught_up |= client == observer->own_client;
	else if (major == X_WarpPointer)
		tally_request(&observer->tally, client, MOTION);
	else if (major == X_SendEvent && sent && is_input(*sent & ~SENT_MARK))
		tally_sent(&observer->tally, client);
	else if (major == observer->xtest && first && is_input(*first & ~SENT_MARK))
		tally_request(
		    &observer->tally, client, (enum input_kind)((*first & ~SENT_MARK) - KeyPress));
	else if (major == observer->record && names_our_context(observer, item))
		lose_sight();
}

static void take_item(XPointer closure, XRecordInterceptData *item)
{
	struct observer *observer = (struct observer *)(void *)closure;

	if (item->category == XRecordStartOfData)
		observer->began = true;
	else if (item->category == XRecordEndOfData)
		lose_sight();
	else if (item->category == XRecordClientDied)
		tally_client_gone(&observer->tally, (uint32_t)item->id_base);
	else if (item->category == XRecordFromClient && item->data_len)
		take_request(observer, item);
	else if (item->category == XRecordFromServer && item->data_len && is_input(item->data[0]))
		tally_event(
		    &observer->tally, (enum input_kind)(item->data[0] - KeyPress), item->data[1]);
	XRecordFreeData(item);
}

static void read_until(const struct observer *observer, const bool *flag)
{
	for (XRecordProcessReplies(observer->data); !*flag; XRecordProcessReplies(observer->data))
		readable_by(ConnectionNumber(observer->data), NO_DEADLINE);
}

static int opcode_of(Display *display, const char *extension)
{
	int opcode, unused;

	if (!XQueryExtension(display, extension, &opcode, &unused, &unused))
		die(EXIT_REFUSED, "unsupported", "the X server has no %s extension", extension);
	return opcode;
}

static XRecordRange extension_range(int opcode, unsigned short first, unsigned short last)
{
	return (XRecordRange){ .ext_requests = {
				   { (uint8_t)opcode, (uint8_t)opcode }, { first, last } } };
}

static void begin_recording(struct observer *observer)
{
	observer->xtest = opcode_of(observer->control, "XTEST");
	observer->record = opcode_of(observer->control, "RECORD");
	XRecordRange ranges[] = {
		{ .device_events = { KeyPress, MotionNotify }, .client_died = True },
		{ .core_requests = { X_SendEvent, X_SendEvent } },
		{ .core_requests = { X_WarpPointer, X_WarpPointer } },
		{ .core_requests = { X_NoOperation, X_NoOperation } },
		extension_range(observer->xtest, X_XTestFakeInput, X_XTestFakeInput),
		extension_range(observer->record, RECORD_FIRST_CHANGE, RECORD_LAST_CHANGE),
	};
	XRecordRange *listed[LENGTH(ranges)];

	for (size_t i = 0; i < LENGTH(ranges); i++)
		listed[i] = &ranges[i];
	observer->own_client =
	    xcb_get_setup(XGetXCBConnection(observer->control))->resource_id_base;
	observer->context = XRecordCreateContext(observer->control, 0,
	    &(XRecordClientSpec){ XRecordAllClients }, 1, listed, LENGTH(listed));
	XSync(observer->control, False);
	if (!XRecordEnableContextAsync(
		observer->data, observer->context, take_item, (XPointer)observer))
		lose_sight();
	read_until(observer, &observer->began);
}

/* A request of our own comes back in the recording, after all that the server did before it. */
static void catch_up(struct observer *observer)
{
	observer->caught_up = false;
	XNoOp(observer->control);
	XSync(observer->control, True);
	read_until(observer, &observer->caught_up);
}

/* The question is the client to vouch for from now on, 0 for none, or empty for no change. */
static void answer(struct observer *observer, const char *question)
{
	cJSON *said = json_object();

	catch_up(observer);
	if (*question)
		observer->tally.vouched =
		    (uint32_t)require_integer("the client", question, 0, UINT32_MAX);
	json_set(said, "counts", tally_take(&observer->tally));
	answer_give(said);
	observer->told = false;
}

static noreturn void serve(struct observer *observer)
{
	struct pollfd watched[] = { { STDIN_FILENO, POLLIN, 0 },
		{ ConnectionNumber(observer->data), POLLIN, 0 } };

	for (;;) {
		XRecordProcessReplies(observer->data);
		if (!observer->told && (observer->told = !tally_is_empty(&observer->tally)))
			answer_flag("changed");
		poll_until(watched, LENGTH(watched), NO_DEADLINE);
		if (watched[0].revents)
			answer(observer, question_read());
	}
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	struct observer observer = { 0 };

	options_expect(&arguments, 0, 0);
	struct line control = dial(), data = dial();

	signal(SIGPIPE, SIG_IGN);
	confine(&(struct confinement){ 0 });
	watchdog_start(X_TIMEOUT_MS, "the X server does not answer");
	XSetErrorHandler(take_error);
	XSetIOErrorHandler(lose_server);
	observer.control = greet(&control);
	observer.data = greet(&data);
	begin_recording(&observer);
	watchdog_stop();
	answer_flag("ready");
	serve(&observer);
}
