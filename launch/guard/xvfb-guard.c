/* xvfb-guard: check on the live server that it is private, and put it in a known state. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "launch/guard/guard.h"
#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/base/text.h"

static const struct syntax syntax = {
	"xvfb-guard [--absent EXTENSION]... [--present EXTENSION]... [--modifier "
	"NAME=KEYCODE,...]... [--key KEYCODE=KEYSYM,...]... [--dpi N] [--managed] "
	"[--a11y-bus ADDRESS] [--untrusted-cookie FILE] [--timeout S]",
	"absent= present= modifier= key= dpi= managed a11y-bus= untrusted-cookie= timeout=",
	.command_at = 0
};

void *guard_reply(void *reply)
{
	if (!reply)
		guard_fail("the X server stopped answering");
	return reply;
}

static char *socket_of_display(void)
{
	char *host;
	int number, screen;

	if (!xcb_parse_display(NULL, &host, &number, &screen) || *host)
		die_usage("DISPLAY must name a local display, such as :0");
	return format("/tmp/.X11-unix/X%d", number);
}

bool guard_has_extension(xcb_connection_t *connection, const char *name)
{
	const xcb_query_extension_reply_t *reply = guard_reply(xcb_query_extension_reply(
	    connection, xcb_query_extension(connection, (uint16_t)strlen(name), name), NULL));

	return reply->present;
}

static void check_extensions(
    cJSON *facts, xcb_connection_t *connection, const struct arguments *arguments)
{
	struct list absent = option_values(arguments, "--absent"),
		    wanted = option_values(arguments, "--present");
	xcb_list_extensions_reply_t *reply = guard_reply(
	    xcb_list_extensions_reply(connection, xcb_list_extensions(connection), NULL));
	struct list present = { 0 };

	/* With MIT-SHM the server would attach shared memory on a client's word. */
	if (!wanted.count || !text_is_among("MIT-SHM", wanted.items))
		list_add(&absent, "MIT-SHM");
	for (size_t i = 0; i < absent.count; i++)
		if (guard_has_extension(connection, absent.items[i]))
			guard_fail("the X server has the extension %s, which must be absent",
			    absent.items[i]);
	for (size_t i = 0; i < wanted.count; i++)
		if (!guard_has_extension(connection, wanted.items[i]))
			guard_fail("the X server lacks the extension %s", wanted.items[i]);
	if (!guard_has_extension(connection, "XTEST"))
		guard_fail("the X server lacks XTEST, so no input could be sent");
	for (xcb_str_iterator_t names = xcb_list_extensions_names_iterator(reply); names.rem;
	     xcb_str_next(&names))
		list_add(&present, format("%.*s", names.data->name_len, xcb_str_name(names.data)));
	list_sort(&present);
	json_set_strings(facts, "extensions", &present);
	json_set_strings(facts, "absent_extensions", &absent);
}

/* A key that stays down a little too long must not type twice. */
static void stop_repeat(cJSON *facts, xcb_connection_t *connection)
{
	xcb_change_keyboard_control(
	    connection, XCB_KB_AUTO_REPEAT_MODE, (uint32_t[]){ XCB_AUTO_REPEAT_MODE_OFF });
	const xcb_get_keyboard_control_reply_t *control = guard_reply(
	    xcb_get_keyboard_control_reply(connection, xcb_get_keyboard_control(connection), NULL));

	if (control->global_auto_repeat)
		guard_fail("the X server did not turn auto-repeat off");
	json_set_bool(facts, "auto_repeat", control->global_auto_repeat);
}

/*
 * In the middle, where it starts, the pointer would light up whatever opens under it. Programs open
 * dialogs at the pointer and let them grow downwards, so it goes to the top right. A manager keeps
 * dialogs on the screen itself, and has its buttons in that corner.
 */
static void park_pointer(cJSON *facts, xcb_connection_t *connection, bool managed)
{
	const xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(connection)).data;
	int16_t x = (int16_t)(screen->width_in_pixels - 1),
		y = (int16_t)(managed ? screen->height_in_pixels - 1 : 0);

	xcb_warp_pointer(connection, XCB_NONE, screen->root, 0, 0, 0, 0, x, y);
	const xcb_query_pointer_reply_t *found = guard_reply(
	    xcb_query_pointer_reply(connection, xcb_query_pointer(connection, screen->root), NULL));
	cJSON *pointer = json_set(facts, "pointer", json_object());

	if (found->root_x != x || found->root_y != y)
		guard_fail("the pointer could not be parked");
	json_set_integer(pointer, "x", found->root_x);
	json_set_integer(pointer, "y", found->root_y);
}

static void announce(xcb_connection_t *connection, const char *property, const char *text)
{
	const xcb_intern_atom_reply_t *name = guard_reply(xcb_intern_atom_reply(connection,
	    xcb_intern_atom(connection, false, (uint16_t)strlen(property), property), NULL));

	if (xcb_request_check(connection,
		xcb_change_property_checked(connection, XCB_PROP_MODE_REPLACE,
		    xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root, name->atom,
		    XCB_ATOM_STRING, 8, (uint32_t)strlen(text), text)))
		guard_fail("the X server did not take the property %s", property);
}

static void tell_toolkits(xcb_connection_t *connection, const struct arguments *arguments)
{
	int dpi = require_int("--dpi", option_value(arguments, "--dpi", "96"), 1, 9999);
	const char *bus = option_value(arguments, "--a11y-bus", NULL);

	/* GTK and Qt take no notice of a screen's millimetres. Any resources would hide
	 * ~/.Xdefaults. */
	if (dpi != 96)
		announce(connection, "RESOURCE_MANAGER", format("Xft.dpi:\t%d\n", dpi));
	/* Qt 5 does not join the bus that only its environment names. */
	if (bus)
		announce(connection, "AT_SPI_BUS", bus);
}

static void describe_server(cJSON *facts, const xcb_setup_t *setup)
{
	json_set_string(
	    facts, "vendor", format("%.*s", setup->vendor_len, xcb_setup_vendor(setup)));
	json_set_integer(facts, "release", setup->release_number);
	cJSON *screens = json_set(facts, "screens", json_array());

	for (xcb_screen_iterator_t each = xcb_setup_roots_iterator(setup); each.rem;
	     xcb_screen_next(&each)) {
		cJSON *screen = json_append(screens, json_object());

		json_set_integer(screen, "width", each.data->width_in_pixels);
		json_set_integer(screen, "height", each.data->height_in_pixels);
		json_set_integer(screen, "depth", each.data->root_depth);
		json_set_integer(screen, "width_mm", each.data->width_in_millimeters);
		json_set_integer(screen, "height_mm", each.data->height_in_millimeters);
		json_set(screen, "scale",
		    cJSON_CreateNumber(
			screen_scale(each.data->width_in_pixels, each.data->width_in_millimeters)));
	}
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	struct list modifiers = option_values(&arguments, "--modifier");
	struct modifier_wish wish = guard_read_modifiers(&modifiers);
	struct list keys = option_values(&arguments, "--key");
	struct keymap_wish keymap = guard_read_keymap(&keys);
	cJSON *facts = json_object();

	options_expect(&arguments, 0, 0);
	const char *socket = socket_of_display();

	signal(SIGPIPE, SIG_IGN);
	watchdog_start(require_seconds("--timeout", option_value(&arguments, "--timeout", "10")),
	    "the X server did not answer in time");
	/* Root needs its capabilities to inspect another user's server; this reads nothing from X.
	 */
	guard_no_tcp(facts, socket);
	const char *untrusted = option_value(&arguments, "--untrusted-cookie", NULL);
	int output =
	    untrusted ? open(untrusted, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600) : -1;
	struct line own = dial(), spare = untrusted ? dial() : own;
	int strangers[2] = { dial().socket, dial().socket };

	if (untrusted && output < 0)
		die_system("cannot write %s", untrusted);
	confine(&(struct confinement){ 0 });
	xcb_connection_t *connection = dial_greet(&own);

	if (!connection)
		guard_fail("the X server does not admit us; check XAUTHORITY");
	guard_cookie_required(facts, strangers);
	describe_server(facts, xcb_get_setup(connection));
	check_extensions(facts, connection, &arguments);
	guard_set_keymap(facts, connection, &keymap);
	guard_set_modifiers(facts, connection, &wish);
	tell_toolkits(connection, &arguments);
	stop_repeat(facts, connection);
	park_pointer(facts, connection, option_given(&arguments, "--managed"));
	if (untrusted)
		guard_make_untrusted_cookie(facts, connection, &spare, output);
	json_print(facts);
	return EXIT_DONE;
}
