/*
 * What is held down on purpose. The recorder keeps the list between commands, since the guest
 * could forge anything kept on the display. Run alone, a sender has no list and leaves all as it
 * is.
 */
#include "xinput/sender.h"

#include <stdlib.h>
#include <xkbcommon/xkbcommon.h>

#include "lib/session/recorder.h"

/* The core protocol reports no others. */
enum { REPORTED_BUTTONS = 5 };

static PER_COMMAND cJSON *held;
/* What the server says is down. */
static PER_COMMAND struct {
	bool keys[KEYCODES];
	unsigned int buttons;
} found;

static bool is_listed(const char *key, int number)
{
	json_each (entry, held)
		if (json_integer(entry, key, 0) == number)
			return true;
	return false;
}

static void strike(const char *key, int number)
{
	for (cJSON *entry = json_first(held), *next; entry; entry = next) {
		next = entry->next;
		if (json_integer(entry, key, 0) == number)
			cJSON_Delete(cJSON_DetachItemViaPointer(held, entry));
	}
}

bool held_needs_key(KeyCode code)
{
	return is_listed("code", code) || is_listed("shift_code", code);
}

void held_add_key(uint32_t keysym, KeyCode code, KeyCode shift)
{
	char name[64];

	if (!held || is_listed("code", code))
		return;
	cJSON *entry = json_append(held, json_object());

	xkb_keysym_get_name(keysym, name, sizeof(name));
	json_set_string(entry, "key", name);
	json_set_integer(entry, "code", code);
	if (shift)
		json_set_integer(entry, "shift_code", shift);
}

KeyCode held_remove_key(KeyCode code)
{
	KeyCode shift = 0;

	json_each (entry, held)
		if (json_integer(entry, "code", 0) == code)
			shift = (KeyCode)json_integer(entry, "shift_code", 0);
	strike("code", code);
	return shift;
}

void held_set_button(int button, bool down)
{
	strike("button", button);
	if (held && down)
		json_set_integer(json_append(held, json_object()), "button", button);
}

void keys_down(Display *display, bool down[KEYCODES])
{
	char bits[KEYCODES / 8];

	XQueryKeymap(display, bits);
	for (int code = 0; code < KEYCODES; code++)
		down[code] = bits[code / 8] >> code % 8 & 1;
}

void held_look(const struct sender *sender)
{
	xcb_connection_t *connection = sender->scene.connection;
	xcb_query_pointer_cookie_t asked = xcb_query_pointer(connection, sender->scene.roots[0].id);

	keys_down(sender->display, found.keys);
	xcb_query_pointer_reply_t *pointer = xcb_query_pointer_reply(connection, asked, NULL);

	found.buttons = pointer ? pointer->mask : 0;
	free(pointer);
}

void held_begin(struct sender *sender, bool everything)
{
	held = everything ? json_array() : recorder_held();
	if (!held)
		return;
	for (int code = 1; code < KEYCODES; code++)
		if (found.keys[code] && !held_needs_key((KeyCode)code))
			sender_key(sender, (KeyCode)code, false);
	/* The server ignores the release of a button that is up. */
	for (int button = 1; button <= LAST_BUTTON; button++)
		if (!is_listed("button", button) &&
		    (button > REPORTED_BUTTONS ||
			found.buttons & (unsigned int)Button1Mask << (button - 1)))
			sender_button(sender, (unsigned int)button, false);
}

void held_report(struct sender *sender)
{
	bool down[KEYCODES];

	if (json_first(held)) {
		keys_down(sender->display, down);
		for (int code = 1; code < KEYCODES; code++)
			if (!down[code])
				strike("code", code);
	}
	if (held)
		json_set(sender->result, "held", json_copy(held));
}

void verb_release(const struct arguments *arguments, const struct request *request)
{
	struct sender *sender = sender_connect(arguments, request, 0);

	sender_aim(sender, &sender->scene.roots[0]);
	sender->releases_everything = !option_given(arguments, "--strays");
	sender_commit(sender);
	sender_dispatch(sender);
	sender_finish(sender);
}
