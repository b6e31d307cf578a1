#include "lib/x11/presses.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xkbcommon/xkbcommon.h>

#include "lib/base/number.h"
#include "lib/base/text.h"

enum { UNICODE_KEYSYM = 0x01000000 };

/* What people and models write, besides the names in keysymdef.h. */
static const struct {
	const char *name;
	uint32_t keysym;
} common_names[] = {
	{ "ctrl", XKB_KEY_Control_L },
	{ "control", XKB_KEY_Control_L },
	{ "shift", XKB_KEY_Shift_L },
	{ "alt", XKB_KEY_Alt_L },
	{ "option", XKB_KEY_Alt_L },
	{ "altgr", XKB_KEY_ISO_Level3_Shift },
	{ "super", XKB_KEY_Super_L },
	{ "meta", XKB_KEY_Super_L },
	{ "cmd", XKB_KEY_Super_L },
	{ "command", XKB_KEY_Super_L },
	{ "win", XKB_KEY_Super_L },
	{ "windows", XKB_KEY_Super_L },
	{ "enter", XKB_KEY_Return },
	{ "esc", XKB_KEY_Escape },
	{ "del", XKB_KEY_Delete },
	{ "ins", XKB_KEY_Insert },
	{ "spacebar", XKB_KEY_space },
	{ "pageup", XKB_KEY_Page_Up },
	{ "pgup", XKB_KEY_Page_Up },
	{ "pagedown", XKB_KEY_Page_Down },
	{ "pgdn", XKB_KEY_Page_Down },
	{ "arrowup", XKB_KEY_Up },
	{ "arrowdown", XKB_KEY_Down },
	{ "arrowleft", XKB_KEY_Left },
	{ "arrowright", XKB_KEY_Right },
	{ "capslock", XKB_KEY_Caps_Lock },
	{ "numlock", XKB_KEY_Num_Lock },
	{ "scrolllock", XKB_KEY_Scroll_Lock },
	{ "printscreen", XKB_KEY_Print },
	{ "contextmenu", XKB_KEY_Menu },
	{ "prtsc", XKB_KEY_Print },
	{ "controlormeta", XKB_KEY_Control_L },
	/* The browsers' names for physical keys. */
	{ "shiftleft", XKB_KEY_Shift_L },
	{ "shiftright", XKB_KEY_Shift_R },
	{ "controlleft", XKB_KEY_Control_L },
	{ "controlright", XKB_KEY_Control_R },
	{ "altleft", XKB_KEY_Alt_L },
	{ "altright", XKB_KEY_Alt_R },
	{ "metaleft", XKB_KEY_Super_L },
	{ "metaright", XKB_KEY_Super_R },
	{ "backquote", XKB_KEY_grave },
	{ "quote", XKB_KEY_apostrophe },
};

static void add(struct presses *presses, uint32_t keysym, bool joined)
{
	if (presses->count == presses->capacity) {
		presses->capacity = 2 * presses->count + 16;
		presses->items =
		    reallocate(presses->items, presses->capacity, sizeof(struct press));
	}
	presses->items[presses->count++] = (struct press){ keysym, joined };
}

/* 0 for a control character that no key types. */
static uint32_t keysym_of_character(uint32_t character)
{
	if (character == '\n' || character == '\r')
		return XKB_KEY_Return;
	if (character == '\t')
		return XKB_KEY_Tab;
	if (character < 0x20 || (character >= 0x7f && character < 0xa0))
		return 0;
	return character < 0x100 ? character : UNICODE_KEYSYM | character;
}

uint32_t keysym_canonical(uint32_t keysym)
{
	bool may_be_character = (keysym >= 0x100 && keysym < 0x2100) || keysym >> 24 == 1;
	uint32_t character = may_be_character ? xkb_keysym_to_utf32(keysym) : 0;

	return character >= 0x20 ? keysym_of_character(character) : keysym;
}

bool keysym_is_character(uint32_t keysym)
{
	return keysym < 0x100 || keysym >> 24 == 1;
}

char *presses_add_text(struct presses *presses, const char *text, size_t length)
{
	if (length > TEXT_LIMIT)
		return copy_string("the text is larger than the limit of 1 MiB");
	for (size_t at = 0, size, line = 1; at < length; at += size) {
		uint32_t character;

		if (!(size = text_decode(text + at, length - at, &character)))
			return format("the text is not valid UTF-8 at byte %zu (line %zu); "
				      "convert it, as with iconv -t UTF-8",
			    at + 1, line);
		if (!keysym_of_character(character))
			return format("the text has the control character U+%04" PRIX32
				      " at byte %zu (line %zu); send such keys with key",
			    character, at + 1, line);
		line += character == '\n';
		if (character != '\n' || at == 0 || text[at - 1] != '\r')
			add(presses, keysym_of_character(character), false);
	}
	return NULL;
}

/* Page Down and page_down are PageDown; KeyA, Digit1 and Numpad1 are a, 1 and KP_1. */
static uint32_t keysym_of_common_name(const char *name)
{
	char plain[32] = "", keypad[sizeof(plain)];
	size_t length = 0;

	for (; *name && length < sizeof(plain) - 1; name++)
		if (!strchr(" _", *name))
			plain[length++] = (char)tolower((unsigned char)*name);
	for (size_t i = 0; i < LENGTH(common_names); i++)
		if (text_equal(plain, common_names[i].name))
			return common_names[i].keysym;
	if ((length == 4 && text_starts_with(plain, "key") && islower((unsigned char)plain[3])) ||
	    (length == 6 && text_starts_with(plain, "digit") && isdigit((unsigned char)plain[5])))
		return (uint32_t)plain[length - 1];
	if (!text_starts_with(plain, "numpad"))
		return 0;
	snprintf(keypad, sizeof(keypad), "KP_%s", plain + strlen("numpad"));
	return xkb_keysym_from_name(keypad, XKB_KEYSYM_CASE_INSENSITIVE);
}

static uint32_t keysym_of_name(const char *name, const struct list *aliases)
{
	size_t length = strlen(name);
	uint32_t character;

	for (size_t i = 0; aliases && i < aliases->count; i++)
		if (strncasecmp(aliases->items[i], name, length) == 0 &&
		    aliases->items[i][length] == '=')
			return keysym_of_name(aliases->items[i] + length + 1, NULL);
	if (length && text_decode(name, length, &character) == length)
		return keysym_of_character(character);
	uint32_t keysym = keysym_of_common_name(name);

	/* Exact first: Eacute is not eacute. */
	if (!keysym)
		keysym = xkb_keysym_from_name(name, XKB_KEYSYM_NO_FLAGS);
	if (!keysym)
		keysym = xkb_keysym_from_name(name, XKB_KEYSYM_CASE_INSENSITIVE);
	return keysym == XKB_KEY_VoidSymbol || keysym >> 29 ? 0 : keysym_canonical(keysym);
}

static bool is_modifier(uint32_t keysym)
{
	return (keysym >= XKB_KEY_Shift_L && keysym <= XKB_KEY_Hyper_R) ||
	    keysym == XKB_KEY_ISO_Level3_Shift;
}

/* How long the first name in a chord is. Its first byte is never a separator: ctrl++, ctrl+-. */
static size_t first_name_length(const char *chord, const struct list *aliases)
{
	size_t to_plus = 1 + strcspn(chord + 1, "+"), to_either = 1 + strcspn(chord + 1, "+-");
	char *before = format("%.*s", (int)to_either, chord);
	/* A dash joins only after a modifier, so that an alias may have one: clear-input. */
	bool dash_joins = is_modifier(keysym_of_name(before, aliases));

	release(before);
	return dash_joins ? to_either : to_plus;
}

static char *describe_unknown(const char *name)
{
	struct list known = { 0 };

	for (size_t i = 0; i < LENGTH(common_names); i++)
		list_add(&known, common_names[i].name);
	LIST_ADD(&known, "Return", "Escape", "Tab", "BackSpace", "Delete", "Insert", "Home", "End",
	    "Up", "Down", "Left", "Right", "space");
	const char *nearest = text_nearest(name, known.items);

	release(known.items);
	if (nearest)
		return format("unknown key \"%s\"; did you mean %s?", name, nearest);
	return format("unknown key \"%s\"; keys are named like a, Return, F5 or ctrl+s, "
		      "and text is sent with type",
	    name);
}

/* 0 unless xdotool has a meaning of its own for the name. */
static uint32_t keysym_of_xdotool(const char *name)
{
	int64_t code;

	if (strcasecmp(name, "meta") == 0)
		return XKB_KEY_Alt_L;
	if (strspn(name, "0123456789") == strlen(name) && parse_integer(name, 10, 255, &code))
		return BY_KEYCODE | (uint32_t)code;
	return 0;
}

char *presses_add_chord(struct presses *presses, const char *chord, const struct key_names *names)
{
	const struct list *aliases =
	    names->as_xdotool && strchr(chord, '+') ? NULL : &names->aliases;
	const char *rest = chord;

	for (size_t count = 0; count < CHORD_LIMIT; count++) {
		if (!*rest)
			return format("the chord \"%s\" lacks its last key", chord);
		/* Spaces around a name do not count, unless they are all of it. */
		if (count && rest[strspn(rest, " ")])
			rest += strspn(rest, " ");
		size_t length = first_name_length(rest, aliases), trimmed = length;

		while (trimmed > 1 && rest[trimmed - 1] == ' ')
			trimmed--;
		char *name = format("%.*s", (int)trimmed, rest);
		uint32_t keysym = names->as_xdotool ? keysym_of_xdotool(name) : 0;

		if (!keysym)
			keysym = keysym_of_name(name, aliases);
		char *problem = keysym ? NULL : describe_unknown(name);
		bool joined = rest[length] != '\0';

		release(name);
		if (problem)
			return problem;
		/* ctrl+A names the key marked A. Shift has to be asked for. */
		if (!names->as_xdotool && (count || joined) && keysym >= 'A' && keysym <= 'Z')
			keysym += 'a' - 'A';
		add(presses, keysym, joined);
		if (!joined)
			return NULL;
		rest += length + 1;
	}
	return format("the chord \"%s\" has more than %d keys", chord, CHORD_LIMIT);
}
