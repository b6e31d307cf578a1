/*
 * a11y-signpost: tell programs on the session's bus that accessibility is on, and that its bus is
 * this same one. It then runs the rest of its command line, and answers from a child.
 */
#include <dbus/dbus.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/options.h"
#include "lib/base/process.h"
#include "lib/base/text.h"

static const struct syntax syntax = { "a11y-signpost PROGRAM [ARG...]", "", .command_at = 1 };

static void append_true(DBusMessage *reply)
{
	DBusMessageIter arguments, value;

	dbus_message_iter_init_append(reply, &arguments);
	dbus_message_iter_open_container(&arguments, DBUS_TYPE_VARIANT, "b", &value);
	dbus_message_iter_append_basic(&value, DBUS_TYPE_BOOLEAN, &(dbus_bool_t){ TRUE });
	dbus_message_iter_close_container(&arguments, &value);
}

static DBusMessage *answer(DBusMessage *call, const char *address)
{
	const char *interface = NULL, *property = NULL;
	bool wants_address = dbus_message_is_method_call(call, "org.a11y.Bus", "GetAddress");

	if (dbus_message_is_method_call(call, DBUS_INTERFACE_PROPERTIES, "Get"))
		dbus_message_get_args(call, NULL, DBUS_TYPE_STRING, &interface, DBUS_TYPE_STRING,
		    &property, DBUS_TYPE_INVALID);
	if (!wants_address && !text_equal(property, "IsEnabled"))
		return dbus_message_new_error(call, DBUS_ERROR_UNKNOWN_METHOD, NULL);
	DBusMessage *reply = dbus_message_new_method_return(call);

	if (reply && wants_address)
		dbus_message_append_args(reply, DBUS_TYPE_STRING, &address, DBUS_TYPE_INVALID);
	else if (reply)
		append_true(reply);
	return reply;
}

static void serve(DBusConnection *bus, const char *address)
{
	do {
		for (DBusMessage *call; (call = dbus_connection_pop_message(bus));
		     dbus_message_unref(call)) {
			bool is_call = dbus_message_get_type(call) == DBUS_MESSAGE_TYPE_METHOD_CALL;
			DBusMessage *reply = is_call ? answer(call, address) : NULL;

			if (reply) {
				dbus_connection_send(bus, reply, NULL);
				dbus_message_unref(reply);
			}
		}
	} while (dbus_connection_read_write(bus, -1));
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *address = getenv("DBUS_SESSION_BUS_ADDRESS");

	options_expect(&arguments, 1, SIZE_MAX);
	if (!address)
		die_usage("DBUS_SESSION_BUS_ADDRESS is not set");
	DBusConnection *bus = dbus_connection_open_private(address, NULL);

	if (!bus || !dbus_bus_register(bus, NULL) ||
	    dbus_bus_request_name(bus, "org.a11y.Bus", DBUS_NAME_FLAG_DO_NOT_QUEUE, NULL) !=
		DBUS_REQUEST_NAME_REPLY_PRIMARY_OWNER)
		die(EXIT_REFUSED, "no-a11y", "cannot take the name org.a11y.Bus on %s", address);
	pid_t child = fork();

	if (child < 0)
		die_system("cannot fork");
	if (child > 0)
		process_become(&(struct command){ .words = arguments.operands.items });
	/* Whoever reads the program's output is to see its end. */
	close(STDOUT_FILENO);
	confine(&(struct confinement){ .calls = CALLS_GLIB });
	serve(bus, address);
	return EXIT_DONE;
}
