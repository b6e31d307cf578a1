#include "xinput/a11y-walk.h"

#include <atspi/atspi.h>

#include "lib/base/box.h"
#include "lib/base/die.h"
#include "lib/base/text.h"

/* A node that goes away during a walk is an error too, so a walk may be begun again. */
enum { ATTEMPTS = 3, NAME_LIMIT = 500, CHARACTER_LIMIT = 1 << 18 };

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

struct walk {
	cJSON *nodes;
	int visited;
	bool with_text, truncated;
	GError *error; /* the first, which ends the walk */
};

static void ignore(const gchar *domain, GLogLevelFlags level, const gchar *message, gpointer data)
{
	(void)domain;
	(void)level;
	(void)message;
	(void)data;
}

void walk_connect(int64_t milliseconds)
{
	g_log_set_default_handler(ignore, NULL);
	if (atspi_init() > 1)
		die(EXIT_REFUSED, "no-a11y", "cannot reach the accessibility bus");
	atspi_set_timeout((gint)milliseconds, (gint)milliseconds);
}

static void add_text(struct walk *walk, AtspiAccessible *object, cJSON *node)
{
	AtspiText *holder = walk->error ? NULL : atspi_accessible_get_text_iface(object);
	gint count = holder ? atspi_text_get_character_count(holder, &walk->error) : 0;
	gchar *text = count > 0 && !walk->error ?
	    atspi_text_get_text(holder, 0, MIN(count, CHARACTER_LIMIT), &walk->error) :
	    NULL;

	json_set_string(node, "text", text);
	g_free(text);
}

static cJSON *describe(struct walk *walk, AtspiAccessible *object, AtspiStateSet *set)
{
	gchar *role = atspi_accessible_get_role_name(object, &walk->error);
	gchar *name = walk->error ? NULL : atspi_accessible_get_name(object, &walk->error);
	AtspiComponent *component =
	    walk->error ? NULL : atspi_accessible_get_component_iface(object);
	AtspiRect *box = component ?
	    atspi_component_get_extents(component, ATSPI_COORD_TYPE_SCREEN, &walk->error) :
	    NULL;
	cJSON *node = json_object();

	json_set_string(node, "role", role ? format("%.*s", NAME_LIMIT, role) : "");
	/* Menus pad their labels with spaces. */
	json_set_string(node, "name", name ? format("%.*s", NAME_LIMIT, g_strstrip(name)) : "");
	cJSON *list = json_set(node, "states", json_array());

	for (size_t i = 0; i < LENGTH(states); i++)
		if (atspi_state_set_contains(set, states[i].state))
			json_append(list, json_text(states[i].name));
	if (!atspi_state_set_contains(set, ATSPI_STATE_SENSITIVE))
		json_append(list, json_text("disabled"));
	json_set(node, "extents",
	    box ? box_json((struct box){ box->x, box->y, box->width, box->height }) :
		  json_text(NULL));
	if (walk->with_text && !text_equal(role, "password text"))
		add_text(walk, object, node);
	g_free(role);
	g_free(name);
	g_free(box);
	return node;
}

/* The desktop is at depth -2 and the programs at -1. Neither has a place on the screen. */
static void visit(
    struct walk *walk, AtspiAccessible *object, int depth, const cJSON *top, bool in_menu)
{
	AtspiStateSet *set = depth >= 0 ? atspi_accessible_get_state_set(object) : NULL;

	/* That call has no error to give: a program that does not answer seems defunct. */
	if (set && atspi_state_set_contains(set, ATSPI_STATE_DEFUNCT))
		g_set_error_literal(
		    &walk->error, g_quark_from_static_string("xa11y"), 0, "a node did not answer");
	if (set && (walk->error || !atspi_state_set_contains(set, ATSPI_STATE_SHOWING)))
		return;
	if (set) {
		cJSON *node = json_append(walk->nodes, describe(walk, object, set));

		top = top ? top : node;
		json_set_integer(node, "depth", depth);
		json_set_bool(node, "in_menu", in_menu);
		in_menu = in_menu ||
		    text_is_among(json_string(node, "role"), WORDS("menu", "popup menu"));
		json_merge(
		    json_set(node, "top_level", json_object()), top, WORDS("name", "extents"));
	}
	int count = walk->error ? 0 : atspi_accessible_get_child_count(object, &walk->error);

	for (int i = 0; i < count && !walk->error && !walk->truncated; i++) {
		walk->truncated = ++walk->visited > WALK_NODE_LIMIT || depth == WALK_DEPTH_LIMIT;
		AtspiAccessible *child = walk->truncated ?
		    NULL :
		    atspi_accessible_get_child_at_index(object, i, &walk->error);

		if (child && !walk->error)
			visit(walk, child, depth + 1, top, in_menu);
	}
}

cJSON *walk_tree(bool with_text, bool *truncated)
{
	struct walk walk;

	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		AtspiAccessible *desktop = atspi_get_desktop(0);

		walk = (struct walk){ .nodes = json_array(), .with_text = with_text };
		atspi_accessible_set_cache_mask(desktop, ATSPI_CACHE_NONE);
		visit(&walk, desktop, -2, NULL, false);
		*truncated = walk.truncated;
		if (!walk.error)
			return walk.nodes;
		cJSON_Delete(walk.nodes);
	}
	die(EXIT_REFUSED, "no-a11y", "a program does not answer accessibility queries: %s",
	    walk.error->message);
}
