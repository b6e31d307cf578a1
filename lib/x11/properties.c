#include "lib/x11/properties.h"

#include <string.h>

#include "lib/base/text.h"
#include "lib/x11/compound-text.h"

/* Of WM_HINTS and _MOTIF_WM_HINTS: a field, and the bit in the first field that says it is set. */
enum { INPUT_FIELD = 1, INPUT_FLAG = 1, DECORATIONS_FIELD = 2, DECORATIONS_FLAG = 2 };
enum { FUNCTIONS_FLAG = 1 };

xcb_atom_t property_name(const struct scene *scene, int property)
{
	const xcb_atom_t names[PROPERTY_COUNT] = { scene->atoms[ATOM_NET_WM_NAME], XCB_ATOM_WM_NAME,
		XCB_ATOM_WM_CLASS, XCB_ATOM_WM_TRANSIENT_FOR, scene->atoms[ATOM_NET_WM_WINDOW_TYPE],
		scene->atoms[ATOM_NET_WM_STATE], XCB_ATOM_WM_HINTS,
		scene->atoms[ATOM_MOTIF_WM_HINTS], scene->atoms[ATOM_READY],
		scene->atoms[ATOM_WM_PROTOCOLS] };

	return names[property];
}

static bool lists_atom(
    const struct scene *scene, const xcb_get_property_reply_t *property, enum atom atom)
{
	for (uint32_t i = 0; property && property->format == 32 && i < property->value_len; i++)
		if (((const xcb_atom_t *)xcb_get_property_value(property))[i] == scene->atoms[atom])
			return true;
	return false;
}

/* The string that follows skipped NULs. STRING is Latin-1, though many programs put UTF-8 there. */
static char *property_text(
    const struct scene *scene, const xcb_get_property_reply_t *property, int skipped)
{
	if (!property || property->format != 8)
		return NULL;
	const char *text = xcb_get_property_value(property), *end = text + property->value_len;
	struct buffer converted = { 0 };

	for (; skipped > 0 && text < end; text++)
		skipped -= *text == '\0';
	size_t length = strnlen(text, (size_t)(end - text));

	if (property->type == scene->atoms[ATOM_COMPOUND_TEXT])
		return compound_text_decode(scene->connection, property->type, text, length);
	if (property->type == scene->atoms[ATOM_UTF8_STRING] ||
	    text_valid_length(text, length) == length)
		return text_repair(text, length);
	for (size_t i = 0; i < length; i++)
		text_encode(&converted, (unsigned char)text[i]);
	return buffer_string(&converted);
}

static bool hint_is_given(const xcb_get_property_reply_t *hints, uint32_t flag)
{
	return hints && hints->format == 32 && hints->value_len > 0 &&
	    *(const uint32_t *)xcb_get_property_value(hints) & flag;
}

static bool hint_is_off(const xcb_get_property_reply_t *hints, uint32_t field, uint32_t flag)
{
	return hint_is_given(hints, flag) && hints->value_len > field &&
	    !((const uint32_t *)xcb_get_property_value(hints))[field];
}

static void take_role(
    const struct scene *scene, struct window *window, xcb_get_property_reply_t *const *properties)
{
	const xcb_get_property_reply_t *hint = properties[TRANSIENT_FOR];
	/* Java makes the frames that a modal dialog blocks transient for each other, to keep them
	 * below it. */
	bool is_java_frame = window->takes_own_focus && window->accepts_delete &&
	    lists_atom(scene, properties[TYPE], ATOM_TYPE_NORMAL) &&
	    !lists_atom(scene, properties[STATE], ATOM_STATE_MODAL);
	bool transient = hint && hint->format == 32 && hint->value_len > 0 && !is_java_frame;
	uint32_t owner = transient ? *(const uint32_t *)xcb_get_property_value(hint) : XCB_NONE;
	/* SDL's only window is transient for the root, which makes it nobody's dialog. */
	bool owned = transient && owner != scene->roots[window->screen].id;

	window->owner = owned ? owner : XCB_NONE;
	window->modal = lists_atom(scene, properties[STATE], ATOM_STATE_MODAL);
	window->skips_taskbar = lists_atom(scene, properties[STATE], ATOM_STATE_SKIP_TASKBAR);
	/* Java's splash screen has no type. It belongs to nothing, and asks for no frame. */
	bool splash = owned && !owner && !window->modal && !window->accepts_delete &&
	    hint_is_off(properties[MOTIF_HINTS], DECORATIONS_FIELD, DECORATIONS_FLAG);

	if (splash || lists_atom(scene, properties[TYPE], ATOM_TYPE_DESKTOP) ||
	    lists_atom(scene, properties[TYPE], ATOM_TYPE_DOCK) ||
	    lists_atom(scene, properties[TYPE], ATOM_TYPE_SPLASH))
		window->role = ROLE_OTHER;
	else if (owned || (transient && window->modal) ||
	    lists_atom(scene, properties[TYPE], ATOM_TYPE_DIALOG))
		window->role = ROLE_DIALOG;
}

void properties_take(
    const struct scene *scene, struct window *window, xcb_get_property_reply_t *const *properties)
{
	const xcb_get_property_reply_t *protocols = properties[PROTOCOLS];

	window->title = property_text(scene, properties[NET_NAME], 0);
	if (!window->title)
		window->title = property_text(scene, properties[NAME], 0);
	window->class = property_text(scene, properties[CLASS], 1);
	window->answers_ping = lists_atom(scene, protocols, ATOM_NET_WM_PING);
	window->accepts_delete = lists_atom(scene, protocols, ATOM_WM_DELETE_WINDOW);
	window->event_driven = lists_atom(scene, protocols, ATOM_NET_WM_SYNC_REQUEST);
	window->takes_own_focus = lists_atom(scene, protocols, ATOM_WM_TAKE_FOCUS) &&
	    hint_is_off(properties[HINTS], INPUT_FIELD, INPUT_FLAG);
	window->names_functions = hint_is_given(properties[MOTIF_HINTS], FUNCTIONS_FLAG);
	window->ready = properties[READY] && properties[READY]->type != XCB_NONE;
	if (window->role == ROLE_MAIN)
		take_role(scene, window, properties);
}
