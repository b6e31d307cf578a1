/* Keys: letters join into a text, and a password never becomes one. */
#include "trace/scribe/scribe.h"

#include <X11/keysym.h>
#include <xkbcommon/xkbcommon.h>

#include "lib/base/clock.h"
#include "lib/base/text.h"

enum { NOTICING_MS = 300 };
enum { CONTROL = 1, ALT = 2, SUPER = 4, SHIFT = 8 };

static const struct {
	unsigned int bit;
	const char *name;
	uint32_t first, last;
} modifier_keys[] = {
	{ CONTROL, "ctrl", XK_Control_L, XK_Control_R },
	{ ALT, "alt", XK_Meta_L, XK_Alt_R },
	{ SUPER, "super", XK_Super_L, XK_Super_R },
	{ SHIFT, "shift", XK_Shift_L, XK_Shift_R },
};

const char *keys_modifiers(unsigned int modifiers)
{
	struct list names = { 0 };

	for (size_t i = 0; i < LENGTH(modifier_keys); i++)
		list_add_if(&names, modifiers & modifier_keys[i].bit, modifier_keys[i].name);
	return names.count ? list_join(&names, "+") : NULL;
}

/* A viewer sends the symbol that results, so the keys that only select a symbol need no line. */
static bool take_modifier(struct scribe *scribe, struct gesture key)
{
	for (size_t i = 0; i < LENGTH(modifier_keys); i++) {
		if (key.keysym < modifier_keys[i].first || key.keysym > modifier_keys[i].last)
			continue;
		scribe->modifiers &= ~modifier_keys[i].bit;
		scribe->modifiers |= key.down ? modifier_keys[i].bit : 0;
		return true;
	}
	return key.keysym == XK_Caps_Lock || key.keysym == XK_Num_Lock ||
	    key.keysym == XK_Mode_switch || key.keysym == XK_ISO_Level3_Shift;
}

/* 0 unless the key types one. */
static uint32_t character_of(const struct scribe *scribe, uint32_t keysym)
{
	uint32_t character = xkb_keysym_to_utf32(keysym);

	return (scribe->modifiers & ~(unsigned int)SHIFT) || character < ' ' || character == 0x7f ?
	    0 :
	    character;
}

static bool is_editing(uint32_t keysym)
{
	return keysym == XK_BackSpace || keysym == XK_Delete ||
	    (keysym >= XK_Home && keysym <= XK_End);
}

static bool is_accent(uint32_t keysym)
{
	return keysym == XK_Multi_key || (keysym >= XK_dead_grave && keysym <= XK_dead_greek);
}

static const char *chord_of(const struct scribe *scribe, uint32_t keysym)
{
	unsigned int modifiers = scribe->modifiers;
	uint32_t character = xkb_keysym_to_utf32(keysym);
	char name[64];

	/* A sign such as + has had its Shift already; a letter's is named. */
	if (xkb_keysym_to_upper(keysym) == xkb_keysym_to_lower(keysym) && character > ' ' &&
	    character != 0x7f)
		modifiers &= ~(unsigned int)SHIFT;
	xkb_keysym_get_name(
	    keysym == XK_ISO_Left_Tab ? XK_Tab : xkb_keysym_to_lower(keysym), name, sizeof(name));
	return modifiers ? format("%s+%s", keys_modifiers(modifiers), name) : copy_string(name);
}

static const char *focused_field(const struct scribe *scribe)
{
	json_each (node, scribe->nodes)
		if (node_is_field(node) && node_has_state(node, "focused"))
			return format("%.*s", HANDLE_DIGITS, json_string(node, "id"));
	return NULL;
}

/* A click on the field is kept back, since fill would make it itself. */
static void begin_text(struct scribe *scribe)
{
	look(scribe);
	struct draft draft = { DRAFT_TEXT, .place = look_place(scribe, look_for_keys(scribe)) },
		     earlier = scribe->draft;

	draft.handle = focused_field(scribe);
	draft.in_password = look_in_password(scribe);
	draft.secret = draft.in_password || scribe->next_is_secret;
	scribe->next_is_secret = false;
	if (earlier.kind == DRAFT_CLICK && text_equal(earlier.handle, draft.handle))
		scribe->prelude = earlier;
	else
		lines_flush(scribe);
	scribe->draft = draft;
}

/*
 * A program may move the focus by itself. Asking takes long in a large tree, so unless that has a
 * password field, it is done only as often as a person could notice a new one.
 */
static bool has_changed_field(struct scribe *scribe)
{
	bool may_have = !scribe->nodes || clock_now() - scribe->asked_at >= NOTICING_MS;

	json_each (node, scribe->nodes)
		may_have |= text_equal(json_string(node, "role"), "password text");
	return may_have && look_in_password(scribe) != scribe->draft.in_password;
}

static void take_character(struct scribe *scribe, uint32_t character)
{
	struct draft *draft = &scribe->draft;

	if (draft->kind != DRAFT_TEXT || scribe->next_is_secret || has_changed_field(scribe))
		begin_text(scribe);
	if (!draft->secret)
		text_encode(&draft->text, character);
}

static void take_back_character(struct buffer *text)
{
	while (text->length && (text->data[--text->length] & 0xc0) == 0x80)
		continue;
	text->data[text->length] = '\0';
}

/* A key that only moves the cursor opens no window, so the next need not wait for a look. */
static void take_chord(struct scribe *scribe, uint32_t keysym)
{
	struct draft *draft = &scribe->draft;

	if (draft->kind != DRAFT_KEYS || !is_editing(keysym) || !draft->count) {
		look(scribe);
		struct place place = look_place(scribe, look_for_keys(scribe));

		lines_flush(scribe);
		*draft = (struct draft){ DRAFT_KEYS, .place = place, .count = is_editing(keysym) };
		LIST_ADD(&draft->words, "key", "--");
	}
	list_add(&draft->words, chord_of(scribe, keysym));
}

static void take_press(struct scribe *scribe, uint32_t keysym)
{
	struct draft *draft = &scribe->draft;
	bool typing = draft->kind == DRAFT_TEXT;

	if (character_of(scribe, keysym))
		take_character(scribe, character_of(scribe, keysym));
	else if (is_accent(keysym) && (scribe->next_is_secret || look_in_password(scribe)))
		take_character(scribe, keysym);
	else if (typing && draft->secret && (is_editing(keysym) || is_accent(keysym)))
		return;
	else if (typing && keysym == XK_BackSpace && !scribe->modifiers && draft->text.length)
		take_back_character(&draft->text);
	else
		take_chord(scribe, keysym);
}

bool keys_take(struct scribe *scribe, struct gesture key)
{
	if (key.keysym == scribe->hot_key) {
		if (key.down && scribe->modifiers & SHIFT)
			scribe->next_is_secret = true;
		else if (key.down)
			expect_under_pointer(scribe);
		return false;
	}
	if (!take_modifier(scribe, key) && key.down) {
		take_press(scribe, key.keysym);
		look_note_input(scribe);
	}
	return true;
}
