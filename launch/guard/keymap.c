/* Replacing the keysyms of single keys. */
#include "launch/guard/guard.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/session/modifiers.h"

struct keymap_wish guard_read_keymap(const struct list *values)
{
	struct keymap_wish wish = { .given = { false } };

	for (size_t i = 0; i < values->count; i++) {
		const char *names, *number = option_split("--key", values->items[i], &names);
		int code = require_int("a keycode", number, FIRST_KEYCODE, LAST_KEYCODE), level = 0;

		if (wish.given[code])
			die_usage("keycode %d is given twice", code);
		wish.given[code] = true;
		for (char *rest = copy_string(names), *name; (name = strsep(&rest, ",")); level++) {
			if (level == KEYMAP_LEVELS)
				die_usage("a key has at most %d keysyms", KEYMAP_LEVELS);
			if (!keysym_parse(name, &wish.keysyms[code][level]))
				die_usage("a keysym must be " KEYSYM_RULE "; not \"%s\"", name);
		}
	}
	return wish;
}

/* The server lists a key's levels again for each further group, or leaves that group empty. */
static bool has_only(const xcb_keysym_t *found, int count, const uint32_t wanted[KEYMAP_LEVELS])
{
	for (int i = 0; i < count; i++)
		if (found[i] != wanted[i % KEYMAP_LEVELS] && (i < KEYMAP_LEVELS || found[i]))
			return false;
	return count >= KEYMAP_LEVELS;
}

static struct list names_of(const xcb_keysym_t *keysyms, int count)
{
	struct list names = { 0 };

	while (count > 1 && !keysyms[count - 1])
		count--;
	for (int i = 0; i < count; i++)
		list_add(&names, keysym_text(keysyms[i]));
	return names;
}

static void read_back(
    cJSON *keymap, xcb_connection_t *connection, int code, const uint32_t wanted[KEYMAP_LEVELS])
{
	xcb_get_keyboard_mapping_reply_t *reply = guard_reply(xcb_get_keyboard_mapping_reply(
	    connection, xcb_get_keyboard_mapping(connection, (xcb_keycode_t)code, 1), NULL));
	const xcb_keysym_t *found = xcb_get_keyboard_mapping_keysyms(reply);
	int count = xcb_get_keyboard_mapping_keysyms_length(reply);
	bool taken = has_only(found, count, wanted);
	struct list names = names_of(found, taken ? KEYMAP_LEVELS : count);

	if (!taken)
		guard_fail("the X server did not take the keysyms of keycode %d, which has %s",
		    code, list_join(&names, " "));
	json_set_strings(keymap, format("%d", code), &names);
	free(reply);
}

void guard_set_keymap(cJSON *facts, xcb_connection_t *connection, const struct keymap_wish *wish)
{
	cJSON *keymap = json_set(facts, "keymap", json_object());

	for (int code = FIRST_KEYCODE; code <= LAST_KEYCODE; code++)
		if (wish->given[code])
			xcb_change_keyboard_mapping(
			    connection, 1, (xcb_keycode_t)code, KEYMAP_LEVELS, wish->keysyms[code]);
	for (int code = FIRST_KEYCODE; code <= LAST_KEYCODE; code++)
		if (wish->given[code])
			read_back(keymap, connection, code, wish->keysyms[code]);
}
