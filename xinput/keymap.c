#include "xinput/keymap.h"

#include <X11/keysym.h>

#include "lib/die.h"
#include "xinput/presses.h"

/* With all four groups present no group is out of range, so this rule only marks a key as ours. */
#define SLOT_GROUPS XkbSetGroupInfo(XkbNumKbdGroups, XkbRedirectIntoRange, 3)

bool keymap_is_modifier(const struct keymap *keymap, int code)
{
	return keymap->description->map->modmap[code] != 0;
}

static void read_slots(struct keymap *keymap, KeyCode code, bool filled)
{
	for (unsigned int i = 0; i < SLOTS_PER_KEY; i++) {
		KeySym keysym =
		    filled ? XkbKeySymsPtr(keymap->description, code)[i] : XK_VoidSymbol;

		keymap->slots[keymap->slot_count++] =
		    (struct stroke){ keysym == XK_VoidSymbol ? 0 : (uint32_t)keysym, code, i % 2,
			    i / 2 };
	}
}

static void read_levels(struct keymap *keymap, KeyCode code)
{
	for (int shifted = 0; shifted < 2; shifted++) {
		unsigned int consumed;
		KeySym keysym;

		if (XkbTranslateKeyCode(
			keymap->description, code, shifted ? ShiftMask : 0, &consumed, &keysym))
			keymap->layout[keymap->layout_count++] =
			    (struct stroke){ keysym_canonical((uint32_t)keysym), code, shifted, 0 };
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
	/* In keycode order, so that < is Shift and comma, not a key that most keyboards lack. */
	for (int code = description->min_key_code; code <= description->max_key_code; code++) {
		bool ours = XkbKeyGroupInfo(description, code) == SLOT_GROUPS &&
		    XkbKeyGroupsWidth(description, code) == 2;

		/* Toolkits take keycode 8 for "no key", since it stands for scan code 0. */
		if (ours ||
		    (code > 8 && !XkbKeyNumSyms(description, code) &&
			!keymap_is_modifier(keymap, code)))
			read_slots(keymap, (KeyCode)code, ours);
		else
			read_levels(keymap, (KeyCode)code);
	}
	return keymap;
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

bool keymap_provide(struct keymap *keymap, uint32_t keysym)
{
	if (keymap_find(keymap, keysym))
		return true;
	/* Level by level across all keys, so that the first few need neither Shift nor a group. */
	for (size_t level = 0; level < SLOTS_PER_KEY; level++) {
		for (size_t i = level; i < keymap->slot_count; i += SLOTS_PER_KEY) {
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

void keymap_commit(struct keymap *keymap)
{
	for (size_t first = 0; first < keymap->slot_count; first += SLOTS_PER_KEY) {
		const struct stroke *slots = &keymap->slots[first];
		KeySym *keysyms = XkbResizeKeySyms(keymap->description, slots->code, SLOTS_PER_KEY);
		XkbSymMapPtr key = &keymap->description->map->key_sym_map[slots->code];

		if (!keysyms)
			die(EXIT_SYSTEM, "system", "out of memory");
		key->group_info = SLOT_GROUPS;
		key->width = 2;
		for (int group = 0; group < XkbNumKbdGroups; group++)
			key->kt_index[group] = XkbTwoLevelIndex;
		/* No level is left without a symbol: clients would fill it by changing case. */
		for (int i = 0; i < SLOTS_PER_KEY; i++)
			keysyms[i] = slots[i].keysym ? slots[i].keysym : XK_VoidSymbol;
	}
	/* The server checks the keys against the types in the same request. */
	XkbSetMap(keymap->display, XkbKeyTypesMask | XkbKeySymsMask, keymap->description);
	keymap->changed = false;
}
