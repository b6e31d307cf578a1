/* Replacing rows of the modifier map. */
#include "launch/guard/guard.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/session/modifiers.h"

static const char *const names[] = { MODIFIER_NAMES };

struct modifier_wish guard_read_modifiers(const struct list *values)
{
	struct modifier_wish wish = { .given = 0 };

	for (size_t code = 0; code < LENGTH(wish.rows); code++)
		wish.rows[code] = -1;
	for (size_t i = 0; i < values->count; i++) {
		const char *codes, *name = option_split("--modifier", values->items[i], &codes);
		char *position;
		int row = 0;

		while (row < MODIFIER_COUNT && strcasecmp(name, names[row]) != 0)
			row++;
		if (row == MODIFIER_COUNT)
			die_usage("unknown modifier \"%s\"; they are shift, lock, control and mod1 "
				  "to mod5",
			    name);
		wish.given |= 1U << row;
		for (char *word = strtok_r(copy_string(codes), ",", &position); word;
		     word = strtok_r(NULL, ",", &position)) {
			int code = require_int("a keycode", word, FIRST_KEYCODE, LAST_KEYCODE);

			if (wish.rows[code] >= 0 && wish.rows[code] != row)
				die_usage("keycode %d is given to two modifiers", code);
			wish.rows[code] = row;
		}
	}
	return wish;
}

static void read_rows(xcb_connection_t *connection, int rows[256])
{
	xcb_get_modifier_mapping_reply_t *map = guard_reply(
	    xcb_get_modifier_mapping_reply(connection, xcb_get_modifier_mapping(connection), NULL));

	for (int code = 0; code < 256; code++)
		rows[code] = -1;
	for (int i = 0; i < MODIFIER_COUNT * map->keycodes_per_modifier; i++)
		rows[xcb_get_modifier_mapping_keycodes(map)[i]] = i / map->keycodes_per_modifier;
	rows[0] = -1; /* padding */
	free(map);
}

static void write_rows(xcb_connection_t *connection, const int rows[256])
{
	static xcb_keycode_t map[MODIFIER_COUNT * 256];
	int lengths[MODIFIER_COUNT] = { 0 }, filled[MODIFIER_COUNT] = { 0 }, width = 1;

	for (int code = 0; code < 256; code++)
		if (rows[code] >= 0 && ++lengths[rows[code]] > width)
			width = lengths[rows[code]];
	for (int code = 0; code < 256; code++)
		if (rows[code] >= 0)
			map[rows[code] * width + filled[rows[code]]++] = (xcb_keycode_t)code;
	/* What the server made of it is judged by reading it back. */
	free(xcb_set_modifier_mapping_reply(
	    connection, xcb_set_modifier_mapping(connection, (uint8_t)width, map), NULL));
}

void guard_set_modifiers(
    cJSON *facts, xcb_connection_t *connection, const struct modifier_wish *wish)
{
	int wanted[256], found[256];

	read_rows(connection, wanted);
	/* A key that is given a row leaves its old one: the server refuses a key in two. */
	for (int code = 0; code < 256; code++)
		if (wish->rows[code] >= 0 || (wanted[code] >= 0 && wish->given >> wanted[code] & 1))
			wanted[code] = wish->rows[code];
	if (wish->given)
		write_rows(connection, wanted);
	read_rows(connection, found);
	if (memcmp(wanted, found, sizeof(found)) != 0)
		guard_fail("the X server did not take the modifier map");
	cJSON *map = json_set(facts, "modifier_map", json_object());

	for (int row = 0; row < MODIFIER_COUNT; row++) {
		cJSON *codes = json_set(map, names[row], json_array());

		for (int code = 0; code < 256; code++)
			if (found[code] == row)
				json_append(codes, cJSON_CreateNumber(code));
	}
}
