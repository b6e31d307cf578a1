/* Controls as JSON. */
#include "xinput/controls/tree.h"

#include <atspi/atspi.h>

#include "lib/base/digest.h"
#include "lib/base/text.h"
#include "lib/x11/locator.h"

enum { NAME_LIMIT = 500 };

static const struct {
	AtspiStateType state;
	const char *name;
} states[] = {
	{ ATSPI_STATE_FOCUSED, "focused" },
	{ ATSPI_STATE_EDITABLE, "editable" },
	{ ATSPI_STATE_CHECKED, "checked" },
	{ ATSPI_STATE_PRESSED, "pressed" },
	{ ATSPI_STATE_SELECTED, "selected" },
	{ ATSPI_STATE_EXPANDED, "expanded" },
	{ ATSPI_STATE_MODAL, "modal" },
	{ ATSPI_STATE_BUSY, "busy" },
};

static char *short_digest(const char *text, int digits)
{
	return format("%.*s", digits, digest_bytes(text, strlen(text)).text);
}

char *object_handle(struct object object)
{
	return short_digest(format("%s%s", object.owner, object.path), HANDLE_DIGITS);
}

static cJSON *box_or_null(struct box box)
{
	return box_is_empty(box) ? json_text(NULL) : box_json(box);
}

static cJSON *describe_states(const struct control *control)
{
	cJSON *list = json_array();

	for (size_t i = 0; i < LENGTH(states); i++)
		if (control_is(control, states[i].state))
			json_append(list, json_text(states[i].name));
	/* Toolkits differ in which of the two they set. */
	if (!control_is(control, ATSPI_STATE_SENSITIVE) &&
	    !control_is(control, ATSPI_STATE_ENABLED))
		json_append(list, json_text("disabled"));
	if (control->offscreen)
		json_append(list, json_text("offscreen"));
	return list;
}

/* Menus pad their labels with spaces. */
static const char *tidy_name(const struct control *control)
{
	return g_strstrip(format("%.*s", NAME_LIMIT, control->name ? control->name : ""));
}

static cJSON *describe_top(const struct control *top)
{
	cJSON *described = json_object();

	json_set_string(described, "name", tidy_name(top));
	json_set(described, "extents", box_or_null(top->extents));
	json_set_bool(described, "relative", top->toolkit == GTK4);
	json_set_string(described, "handle", object_handle(top->object));
	return described;
}

static bool holds_page(const struct control *control)
{
	bool found = control->role == ATSPI_ROLE_DOCUMENT_WEB && control->child_count > 0;

	for (const struct control *child = control->first_child; child && !found;
	     child = child->next)
		found = holds_page(child);
	return found;
}

/* Whether a password field there would have been found. A browser describes its page late. */
static bool is_examined(const struct control *top)
{
	return top->child_count > 0 &&
	    (!control_is_in_browser(top) || !*tidy_name(top) || holds_page(top));
}

static bool holds_popup(const struct control *control)
{
	return control->role == ATSPI_ROLE_MENU || control->role == ATSPI_ROLE_POPUP_MENU ||
	    control->role == ATSPI_ROLE_COMBO_BOX;
}

static void describe(cJSON *nodes, const struct control *control, const cJSON *top, bool in_menu)
{
	cJSON *node = json_append(nodes, json_object());
	gchar *role = atspi_role_get_name(control->role);
	const char *name = tidy_name(control);

	/* A program may reuse an object for another row, so the id also goes by what it is. */
	json_set_string(node, "id",
	    format("%s%s", object_handle(control->object),
		short_digest(format("%d %s", control->role, name), ID_DIGITS - HANDLE_DIGITS)));
	json_set_string(node, "role", role ? role : "unknown");
	json_set_string(node, "name", name);
	json_set(node, "states", describe_states(control));
	json_set(node, "extents", box_or_null(control->extents));
	if (control->value)
		json_set_string(node, "value", control->value);
	if (control->text)
		json_set_string(node, "text", control->text);
	if (!box_is_empty(control->clip))
		json_set(node, "clip", box_json(control->clip));
	json_set_integer(node, "depth", control->depth);
	if (control->depth == 0)
		json_set_bool(node, "examined", is_examined(control));
	if (control->popover)
		json_set(node, "popover", box_json(control->popover->extents));
	json_set_bool(node, "in_menu", in_menu);
	json_set(node, "top_level", json_copy(top));
	g_free(role);
	for (const struct control *child = control->first_child; child; child = child->next)
		describe(nodes, child, top, in_menu || holds_popup(control));
}

cJSON *tree_json(const struct tree *tree)
{
	cJSON *nodes = json_array();

	for (const struct control *top = tree->root.first_child; top; top = top->next)
		describe(nodes, top, describe_top(top), false);
	return nodes;
}
