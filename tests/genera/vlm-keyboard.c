/* The stand-in's SetModifierMapping request. Like Genera's, it is made from what the server has. */
#include "tests/genera/vlm.h"

#include <X11/Xproto.h>
#include <X11/keysym.h>
#include <string.h>

#include "lib/base/memory.h"

/* Genera's own rule is not published. These are the keysyms of the keys that its request adds. */
static const struct {
	KeySym keysym;
	int row;
} additions[] = { { XK_Alt_L, Mod3MapIndex }, { XK_Alt_R, Mod3MapIndex }, { XK_F1, Mod3MapIndex },
	{ XK_F2, Mod3MapIndex }, { XK_F3, Mod3MapIndex }, { XK_F4, Mod3MapIndex },
	{ XK_F5, Mod3MapIndex }, { XK_F6, Mod3MapIndex }, { XK_F8, Mod3MapIndex },
	{ XK_F12, Mod3MapIndex }, { XK_KP_Begin, Mod3MapIndex }, { XK_Pause, Mod3MapIndex },
	{ XK_Cancel, Mod3MapIndex }, { XK_Help, Mod3MapIndex }, { XK_F7, Mod4MapIndex } };

struct row {
	unsigned char keys[256];
	size_t count;
};

static void push_new(struct row *row, int code)
{
	if (memchr(row->keys, code, row->count))
		return;
	memmove(row->keys + 1, row->keys, row->count++);
	row->keys[0] = (unsigned char)code;
}

static void add_keys(Display *display, struct row rows[8])
{
	int first, last, levels;

	XDisplayKeycodes(display, &first, &last);
	KeySym *keysyms = XGetKeyboardMapping(display, (KeyCode)first, last - first + 1, &levels);

	for (int at = 0; at < (last - first + 1) * levels; at++)
		for (size_t i = 0; i < LENGTH(additions); i++)
			if (keysyms[at] == additions[i].keysym)
				push_new(&rows[additions[i].row], first + at / levels);
	XFree(keysyms);
}

struct buffer make_map_request(Display *display, const XModifierKeymap *live)
{
	struct row rows[8] = { 0 };
	struct buffer request = { 0 };
	size_t width = 0;

	for (int at = 8 * live->max_keypermod; at-- > 0;)
		if (live->modifiermap[at])
			push_new(&rows[at / live->max_keypermod], live->modifiermap[at]);
	add_keys(display, rows);
	for (size_t i = 0; i < LENGTH(rows); i++)
		width = rows[i].count > width ? rows[i].count : width;
	buffer_append(&request,
	    &(xSetModifierMappingReq){
		X_SetModifierMapping, (CARD8)width, (CARD16)(1 + 2 * width) },
	    sz_xSetModifierMappingReq);
	for (size_t i = 0; i < LENGTH(rows); i++)
		buffer_append(&request, rows[i].keys, width);
	return request;
}

unsigned int modifier_of(Display *display, const XModifierKeymap *live, KeySym keysym)
{
	KeyCode code = XKeysymToKeycode(display, keysym);

	for (int at = 0; code && at < 8 * live->max_keypermod; at++)
		if (live->modifiermap[at] == code)
			return 1U << at / live->max_keypermod;
	return 0;
}
