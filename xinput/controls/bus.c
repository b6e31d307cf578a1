#include "xinput/controls/bus.h"

#include <atspi/atspi-constants.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/text.h"

#define PREFIX "org.a11y.atspi."
#define NOTHING "/org/a11y/atspi/null"

static DBusConnection *connection;

void bus_connect(void)
{
	const char *address = getenv("AT_SPI_BUS_ADDRESS");

	if (!address || !(connection = dbus_connection_open_private(address, NULL)) ||
	    !dbus_bus_register(connection, NULL))
		die(EXIT_REFUSED, "no-a11y", "cannot reach the accessibility bus");
}

/* NULL for a name that a program has made up, on which libdbus would abort. */
static DBusMessage *begin(struct object object, const char *interface, const char *method)
{
	if (!object.path || !dbus_validate_bus_name(object.owner, NULL))
		return NULL;
	return dbus_message_new_method_call(object.owner, object.path, interface, method);
}

/* The caller's watchdog is the time limit. */
static question *send_off(DBusMessage *message)
{
	question *asked = NULL;

	if (!message)
		return NULL;
	if (!dbus_connection_send_with_reply(connection, message, &asked, DBUS_TIMEOUT_INFINITE) ||
	    !asked)
		die(EXIT_REFUSED, "no-a11y", "the accessibility bus has gone");
	dbus_message_unref(message);
	return asked;
}

question *bus_ask(
    struct object object, const char *interface, const char *method, const char *signature, ...)
{
	DBusMessage *message = begin(object, format(PREFIX "%s", interface), method);
	va_list values;

	va_start(values, signature);
	for (; message && *signature; signature++)
		dbus_message_append_args(
		    message, *signature, &(int){ va_arg(values, int) }, DBUS_TYPE_INVALID);
	va_end(values);
	return send_off(message);
}

question *bus_ask_property(struct object object, const char *interface, const char *name)
{
	DBusMessage *message = begin(object, DBUS_INTERFACE_PROPERTIES, "Get");

	interface = format(PREFIX "%s", interface);
	if (message)
		dbus_message_append_args(message, DBUS_TYPE_STRING, &interface, DBUS_TYPE_STRING,
		    &name, DBUS_TYPE_INVALID);
	return send_off(message);
}

static void append_number(DBusMessageIter *to, int type, int number)
{
	dbus_message_iter_append_basic(to, type, &number);
}

/* One condition of a match rule: a list, and how it is to match. */
static void append_condition(
    DBusMessageIter *rule, const char *element, const uint32_t *bits, int words, int how)
{
	DBusMessageIter list;

	dbus_message_iter_open_container(rule, DBUS_TYPE_ARRAY, element, &list);
	for (int i = 0; i < words; i++)
		append_number(&list, DBUS_TYPE_INT32, (int)bits[i]);
	dbus_message_iter_close_container(rule, &list);
	append_number(rule, DBUS_TYPE_INT32, how);
}

question *bus_ask_for_roles(struct object object, int role, int other_role)
{
	DBusMessage *message = begin(object, PREFIX "Collection", "GetMatches");
	uint32_t no_states[2] = { 0 }, roles[4] = { 0 };
	DBusMessageIter arguments, rule;

	if (!message)
		return NULL;
	roles[role / 32] = 1U << role % 32;
	roles[other_role / 32] |= 1U << other_role % 32;
	dbus_message_iter_init_append(message, &arguments);
	dbus_message_iter_open_container(&arguments, DBUS_TYPE_STRUCT, NULL, &rule);
	append_condition(&rule, "i", no_states, LENGTH(no_states), ATSPI_Collection_MATCH_ALL);
	append_condition(&rule, "{ss}", NULL, 0, ATSPI_Collection_MATCH_ALL);
	append_condition(&rule, "i", roles, LENGTH(roles), ATSPI_Collection_MATCH_ANY);
	append_condition(&rule, "s", NULL, 0, ATSPI_Collection_MATCH_ALL);
	append_number(&rule, DBUS_TYPE_BOOLEAN, false);
	dbus_message_iter_close_container(&arguments, &rule);
	append_number(&arguments, DBUS_TYPE_UINT32, ATSPI_Collection_SORT_ORDER_CANONICAL);
	append_number(&arguments, DBUS_TYPE_INT32, 0);
	append_number(&arguments, DBUS_TYPE_BOOLEAN, true);
	return send_off(message);
}

static bool enter(DBusMessageIter *outer, int type, DBusMessageIter *inner)
{
	if (dbus_message_iter_get_arg_type(outer) != type)
		return false;
	dbus_message_iter_recurse(outer, inner);
	return true;
}

/* Points at the answer's first value, which lasts until the next call. False after an error. */
static bool hear(question *asked, DBusMessageIter *value)
{
	static DBusMessage *reply;
	DBusMessageIter outer;

	if (!asked)
		return false;
	if (reply)
		dbus_message_unref(reply);
	dbus_pending_call_block(asked);
	reply = dbus_pending_call_steal_reply(asked);
	dbus_pending_call_unref(asked);
	if (!reply || dbus_message_get_type(reply) != DBUS_MESSAGE_TYPE_METHOD_RETURN ||
	    !dbus_message_iter_init(reply, &outer))
		return false;
	if (!enter(&outer, DBUS_TYPE_VARIANT, value))
		*value = outer;
	return true;
}

/* Both move on to the next value. */
static const char *take_text(DBusMessageIter *value)
{
	int type = dbus_message_iter_get_arg_type(value);
	const char *text = NULL;

	if (type == DBUS_TYPE_STRING || type == DBUS_TYPE_OBJECT_PATH)
		dbus_message_iter_get_basic(value, &text);
	dbus_message_iter_next(value);
	return text ? copy_string(text) : NULL;
}

static double take_number(DBusMessageIter *value, double fallback)
{
	int type = dbus_message_iter_get_arg_type(value);
	DBusBasicValue basic;

	if (type != DBUS_TYPE_INT32 && type != DBUS_TYPE_UINT32 && type != DBUS_TYPE_DOUBLE)
		return fallback;
	dbus_message_iter_get_basic(value, &basic);
	dbus_message_iter_next(value);
	if (type == DBUS_TYPE_DOUBLE)
		return basic.dbl;
	return type == DBUS_TYPE_INT32 ? (double)basic.i32 : (double)basic.u32;
}

static struct object take_object(DBusMessageIter *value)
{
	struct object object = { 0 };
	DBusMessageIter pair;

	if (enter(value, DBUS_TYPE_STRUCT, &pair)) {
		object.owner = take_text(&pair);
		object.path = take_text(&pair);
	}
	dbus_message_iter_next(value);
	if (!object.owner || !object.path || text_equal(object.path, NOTHING) ||
	    !dbus_validate_path(object.path, NULL))
		return (struct object){ 0 };
	return object;
}

const char *answer_text(question *asked)
{
	DBusMessageIter value;

	return hear(asked, &value) ? take_text(&value) : NULL;
}

double answer_number(question *asked, double fallback)
{
	DBusMessageIter value;

	return hear(asked, &value) ? take_number(&value, fallback) : fallback;
}

static int64_t take_within(DBusMessageIter *value, double least, double most)
{
	double number = take_number(value, 0);

	return number >= least && number <= most ? (int64_t)number : INT64_MIN;
}

uint64_t answer_states(question *asked)
{
	DBusMessageIter value, words;

	if (!hear(asked, &value) || !enter(&value, DBUS_TYPE_ARRAY, &words))
		return 0;
	uint32_t low = (uint32_t)take_within(&words, 0, UINT32_MAX);

	return (uint64_t)(uint32_t)take_within(&words, 0, UINT32_MAX) << 32 | low;
}

struct box answer_box(question *asked)
{
	enum { FARTHEST = 1 << 24 };
	DBusMessageIter value, numbers;
	int64_t parts[4];

	if (!hear(asked, &value) || !enter(&value, DBUS_TYPE_STRUCT, &numbers))
		return (struct box){ 0 };
	for (size_t i = 0; i < LENGTH(parts); i++)
		if ((parts[i] = take_within(&numbers, i < 2 ? -FARTHEST : 1, FARTHEST)) ==
		    INT64_MIN)
			return (struct box){ 0 };
	return (struct box){ (int)parts[0], (int)parts[1], (int)parts[2], (int)parts[3] };
}

struct object answer_object(question *asked)
{
	DBusMessageIter value;

	return hear(asked, &value) ? take_object(&value) : (struct object){ 0 };
}

struct objects answer_objects(question *asked)
{
	struct objects objects = { 0 };
	DBusMessageIter value, list;

	if (!hear(asked, &value) || !enter(&value, DBUS_TYPE_ARRAY, &list))
		return objects;
	objects.items =
	    allocate((size_t)dbus_message_iter_get_element_count(&value), sizeof(*objects.items));
	while (dbus_message_iter_get_arg_type(&list) != DBUS_TYPE_INVALID) {
		struct object object = take_object(&list);

		if (object.path)
			objects.items[objects.count++] = object;
	}
	return objects;
}

struct list answer_texts(question *asked)
{
	struct list texts = { 0 };
	DBusMessageIter value, list;

	if (hear(asked, &value) && enter(&value, DBUS_TYPE_ARRAY, &list))
		for (const char *text; (text = take_text(&list));)
			list_add(&texts, text);
	return texts;
}

struct object answer_relation(question *asked, unsigned int relation)
{
	DBusMessageIter value, list, pair, targets;

	if (!hear(asked, &value) || !enter(&value, DBUS_TYPE_ARRAY, &list))
		return (struct object){ 0 };
	for (; enter(&list, DBUS_TYPE_STRUCT, &pair); dbus_message_iter_next(&list))
		if (take_number(&pair, -1) == relation && enter(&pair, DBUS_TYPE_ARRAY, &targets))
			return take_object(&targets);
	return (struct object){ 0 };
}

void objects_add(struct objects *objects, struct object object)
{
	objects->items = reallocate(objects->items, objects->count + 1, sizeof(*objects->items));
	objects->items[objects->count++] = object;
}

bool object_equal(struct object left, struct object right)
{
	return text_equal(left.path, right.path) && text_equal(left.owner, right.owner);
}
