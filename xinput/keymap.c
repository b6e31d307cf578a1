#include "xinput/keymap.h"

#include <X11/keysym.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/x11/presses.h"

/* With all four groups present no group is out of range, so this rule only marks a key as ours. */
#define SLOT_GROUPS XkbSetGroupInfo(XkbNumKbdGroups, XkbRedirectIntoRange, 3)

bool keymap_is_modifier(const struct keymap *keymap, int code)
{
	return keymap->description->map->modmap[code] != 0;
}

/* A key's slots are its last ones. */
static unsigned int first_slot(const struct keymap *keymap)
{
	return (unsigned int)(SLOTS_PER_KEY - keymap->slots_per_key);
}

static void read_slots(struct keymap *keymap, KeyCode code, bool filled)
{
	for (unsigned int i = first_slot(keymap); i < SLOTS_PER_KEY; i++) {
		KeySym keysym = filled ?
		    XkbKeySymEntry(keymap->description, code, (int)i % 2, (int)i / 2) :
		    XK_VoidSymbol;

		keymap->slots[keymap->slot_count++] =
		    (struct stroke){ keysym == XK_VoidSymbol ? 0 : (uint32_t)keysym, code, i % 2,
			    i / 2, 0 };
	}
}

/* The four rows of letters and digits, by where a US keyboard has them. */
static bool is_letter_key(int code)
{
	return (code >= 10 && code <= 19) || (code >= 24 && code <= 33) ||
	    (code >= 38 && code <= 46) || (code >= 52 && code <= 58);
}

static bool is_function(KeySym keysym)
{
	return keysym >> 8 == 0xff;
}

/* xterm takes Shift with a key for Shift+Prior if any level of that key is Prior, as in Neo. */
static bool mixes_in_functions(const struct keymap *keymap, KeyCode code)
{
	const KeySym *keysyms = XkbKeySymsPtr(keymap->description, code);

	for (int i = 1; i < XkbKeyNumSyms(keymap->description, code); i++)
		if (is_function(keysyms[i]) && !is_function(keysyms[0]))
			return true;
	return false;
}

/* Before the level with Shift, which programs would take for a chord, and newer layouts lack. */
static void read_keypad_digit(struct keymap *keymap, KeyCode code)
{
	unsigned int consumed;
	KeySym plain, locked;

	if (XkbTranslateKeyCode(keymap->description, code, 0, &consumed, &plain) &&
	    XkbTranslateKeyCode(keymap->description, code, keymap->num_lock, &consumed, &locked) &&
	    locked != plain)
		keymap->layout[keymap->layout_count++] =
		    (struct stroke){ keysym_canonical((uint32_t)locked), code, false, 0,
			    keymap->num_lock };
}

static unsigned int find_num_lock(XkbDescPtr description)
{
	for (int code = description->min_key_code; code <= description->max_key_code; code++)
		if (XkbKeyNumSyms(description, code) &&
		    XkbKeySymsPtr(description, code)[0] == XK_Num_Lock)
			return description->map->modmap[code];
	return 0;
}

unsigned int keymap_locks_for(
    const struct keymap *keymap, const struct stroke *stroke, unsigned int locked)
{
	unsigned int state = XkbBuildCoreState(
			 locked | (stroke->shifted ? ShiftMask : 0), stroke->group),
		     consumed;
	KeySym keysym;

	if (stroke->keysym & BY_KEYCODE ||
	    !XkbTranslateKeyCode(keymap->description, stroke->code, state, &consumed, &keysym))
		return locked;
	/* Where the key's type does not deal with Caps Lock, the program does. */
	bool capitalized = locked & LockMask & ~consumed && !is_function(keysym) && keysym > 0x7f;

	return keysym_canonical((uint32_t)keysym) == stroke->keysym && !capitalized ? locked :
										      stroke->locks;
}

static void read_levels(struct keymap *keymap, KeyCode code)
{
	read_keypad_digit(keymap, code);
	for (int shifted = 0; shifted < (mixes_in_functions(keymap, code) ? 1 : 2); shifted++) {
		unsigned int consumed;
		KeySym keysym;

		if (XkbTranslateKeyCode(
			keymap->description, code, shifted ? ShiftMask : 0, &consumed, &keysym))
			keymap->layout[keymap->layout_count++] =
			    (struct stroke){ keysym_canonical((uint32_t)keysym), code, shifted, 0,
				    0 };
	}
}

struct keymap *keymap_read(Display *display)
{
	struct keymap *keymap = allocate(1, sizeof(*keymap));
	XkbDescPtr description = XkbGetMap(display, XkbAllClientInfoMask, XkbUseCoreKbd);

	if (!description)
		die(EXIT_REFUSED, "unsupported", "the X server has no XKEYBOARD extension");
	keymap->display = display;
	keymap->description = description;
	keymap->slots_per_key = SLOTS_PER_KEY;
	keymap->num_lock = find_num_lock(description);
	/* In keycode order, so that < is Shift and comma, not a key that most keyboards lack. */
	for (int code = description->min_key_code; code <= description->max_key_code; code++) {
		bool ours = XkbKeyGroupInfo(description, code) == SLOT_GROUPS &&
		    XkbKeyGroupsWidth(description, code) == 2 && !is_letter_key(code);

		/* Toolkits take keycode 8 for "no key", since it stands for scan code 0. */
		if (ours ||
		    (code > 8 && !XkbKeyNumSyms(description, code) &&
			!keymap_is_modifier(keymap, code)))
			read_slots(keymap, (KeyCode)code, ours);
		else
			read_levels(keymap, (KeyCode)code);
		keymap->layout[keymap->layout_count++] =
		    (struct stroke){ BY_KEYCODE | (uint32_t)code, (KeyCode)code, false, 0, 0 };
	}
	return keymap;
}

void keymap_lend_letters(struct keymap *keymap)
{
	XkbDescPtr description = keymap->description;

	for (int code = 0; code < KEYCODES; code++)
		if (is_letter_key(code) && XkbKeyGroupInfo(description, code) != SLOT_GROUPS &&
		    (XkbKeyNumGroups(description, code) != 1 || keymap_is_modifier(keymap, code)))
			return;
	keymap->slot_count = 0;
	keymap->slots_per_key = SLOTS_PER_KEY - 2;
	for (int code = 0; code < KEYCODES; code++)
		if (is_letter_key(code))
			read_slots(keymap, (KeyCode)code,
			    XkbKeyGroupInfo(description, code) == SLOT_GROUPS);
}

const struct stroke *keymap_find(const struct keymap *keymap, uint32_t keysym)
{
	for (size_t i = 0; i < keymap->layout_count; i++)
		if (keymap->layout[i].keysym == keysym)
			return &keymap->layout[i];
	for (size_t i = 0; i < keymap->slot_count; i++)
		if (keymap->slots[i].keysym == keysym)
			return &keymap->slots[i];
	return NULL;
}

bool keymap_is_as_in_us(const struct keymap *keymap, uint32_t keysym)
{
	static const struct {
		KeyCode first;
		const char *levels[2];
	} rows[] = { { 10, { "1234567890-=", "!@#$%^&*()_+" } },
		{ 24, { "qwertyuiop[]", "QWERTYUIOP{}" } },
		{ 38, { "asdfghjkl;'`", "ASDFGHJKL:\"~" } },
		{ 51, { "\\zxcvbnm,./", "|ZXCVBNM<>?" } }, { 65, { " ", "" } } };
	const struct stroke *stroke = keymap_find(keymap, keysym);

	for (size_t i = 0; stroke && keysym < 0x80 && i < LENGTH(rows); i++) {
		const char *row = rows[i].levels[stroke->shifted], *at = strchr(row, (int)keysym);

		if (at && rows[i].first + (at - row) == stroke->code)
			return true;
	}
	return stroke && is_function(keysym);
}

bool keymap_provide(struct keymap *keymap, uint32_t keysym)
{
	if (keymap_find(keymap, keysym))
		return true;
	/* Level by level across all keys, so that the first few need neither Shift nor a group. */
	for (size_t level = 0; level < keymap->slots_per_key; level++) {
		for (size_t i = level; i < keymap->slot_count; i += keymap->slots_per_key) {
			if (keymap->slots[i].keysym)
				continue;
			keymap->slots[i].keysym = keysym;
			keymap->changed = true;
			return true;
		}
	}
	return false;
}

void keymap_reclaim(struct keymap *keymap)
{
	for (size_t i = 0; i < keymap->slot_count; i++)
		keymap->slots[i].keysym = 0;
}

/* Gives the key four groups. A letter key's own stays as it is, with any number of levels. */
static void write_slots(const struct keymap *keymap, const struct stroke *slots)
{
	XkbDescPtr description = keymap->description;
	XkbSymMapPtr key = &description->map->key_sym_map[slots->code];
	int kept = first_slot(keymap) ? key->width : 0, width = kept > 2 ? kept : 2;
	KeySym *keysyms = XkbResizeKeySyms(description, slots->code, XkbNumKbdGroups * width);

	if (!keysyms)
		die(EXIT_SYSTEM, "system", "out of memory");
	key->group_info = SLOT_GROUPS;
	key->width = (unsigned char)width;
	for (int i = kept; i < XkbNumKbdGroups * width; i++)
		keysyms[i] = NoSymbol;
	for (const struct stroke *slot = slots; slot < slots + keymap->slots_per_key; slot++) {
		key->kt_index[slot->group] = XkbTwoLevelIndex;
		/* No level is left without a symbol: clients would fill it by changing case. */
		keysyms[(int)slot->group * width + slot->shifted] =
		    slot->keysym ? slot->keysym : XK_VoidSymbol;
	}
}

void keymap_commit(struct keymap *keymap)
{
	for (size_t first = 0; first < keymap->slot_count; first += keymap->slots_per_key)
		write_slots(keymap, &keymap->slots[first]);
	/* The server checks the keys against the types in the same request. */
	XkbSetMap(keymap->display, XkbKeyTypesMask | XkbKeySymsMask, keymap->description);
	keymap->changed = false;
}
