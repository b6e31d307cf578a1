/* Walking the tree a level at a time, so that each level's questions go out together. */
#include "xinput/controls/tree.h"

#include "lib/base/text.h"

enum {
	/* Past these, children are found by their places: a spreadsheet has billions. */
	MOST_LISTED = 8000,
	MOST_LISTED_IF_MANAGED = 300,
};

static const struct object registry = { "org.a11y.atspi.Registry",
	"/org/a11y/atspi/accessible/root" };

struct level {
	struct control **items;
	size_t count, capacity;
};

bool control_is(const struct control *control, AtspiStateType state)
{
	return control->states >> state & 1;
}

int control_coordinates(const struct control *control)
{
	return control->toolkit == GTK4 ? ATSPI_COORD_TYPE_WINDOW : ATSPI_COORD_TYPE_SCREEN;
}

bool control_scrolls(const struct control *control)
{
	switch (control->role) {
	case ATSPI_ROLE_SCROLL_PANE:
	case ATSPI_ROLE_VIEWPORT:
	case ATSPI_ROLE_DOCUMENT_WEB:
	case ATSPI_ROLE_LIST_BOX:
	case ATSPI_ROLE_TREE:
	case ATSPI_ROLE_TREE_TABLE:
		return true;
	/* In a page these are often mere markup. */
	case ATSPI_ROLE_LIST:
	case ATSPI_ROLE_TABLE:
		return !control_is_in_browser(control);
	default:
		return control->is_view;
	}
}

bool control_takes_input(const struct control *control)
{
	switch (control->role) {
	case ATSPI_ROLE_TEXT:
	case ATSPI_ROLE_ENTRY:
	case ATSPI_ROLE_PASSWORD_TEXT:
	case ATSPI_ROLE_SPIN_BUTTON:
	case ATSPI_ROLE_COMBO_BOX:
	case ATSPI_ROLE_SLIDER:
		return true;
	default:
		return false;
	}
}

/* What it holds is in a window of its own, or in none while it is closed. */
static bool pops_up(const struct control *control)
{
	return !control->is_view &&
	    (control->role == ATSPI_ROLE_MENU || control->role == ATSPI_ROLE_POPUP_MENU ||
		control->role == ATSPI_ROLE_MENU_ITEM || control->role == ATSPI_ROLE_COMBO_BOX);
}

static void level_add(struct level *level, struct control *control)
{
	if (level->count == level->capacity)
		level->items = reallocate(level->items, level->capacity = 2 * level->count + 64,
		    sizeof(struct control *));
	level->items[level->count++] = control;
}

static struct box clip_below(const struct control *parent)
{
	if (pops_up(parent))
		return (struct box){ 0 };
	if (!control_scrolls(parent) || box_is_empty(parent->extents))
		return parent->clip;
	struct box view = quirks_view(parent);

	return box_is_empty(parent->clip) ? view : box_intersect(parent->clip, view);
}

static void add_children(
    struct level *level, struct control *parent, struct objects children, enum toolkit toolkit)
{
	for (size_t i = 0; children.items && i < children.count; i++) {
		struct control *child = allocate(1, sizeof(*child));

		*child = (struct control){ children.items[i], toolkit, parent,
			parent->top ? parent->top : child, .depth = parent->depth + 1,
			.clip = clip_below(parent), .offscreen = parent->offscreen };
		level_add(level, child);
	}
}

static struct level read_top_levels(struct tree *tree)
{
	struct objects programs =
	    answer_objects(bus_ask(registry, "Accessible", "GetChildren", ""));
	struct level level = { 0 };

	tree->programs = (int)programs.count;
	for (const struct object *program = programs.items;
	     program < programs.items + programs.count; program++) {
		question *children = bus_ask(*program, "Accessible", "GetChildren", "");
		enum toolkit toolkit = quirks_toolkit(*program);

		add_children(&level, &tree->root, answer_objects(children), toolkit);
	}
	for (size_t i = 0; i < level.count; i++)
		quirks_wake(level.items[i]);
	return level;
}

/* Whether scrolling could bring its children into view. */
static bool can_hold_offscreen(const struct control *control)
{
	for (; control && control->depth >= 0 && !pops_up(control); control = control->parent)
		if (control_scrolls(control))
			return true;
	return false;
}

static struct level keep_present(struct level level, enum reach reach)
{
	question **asked = allocate(level.count, sizeof(question *));
	struct level kept = { 0 };

	for (size_t i = 0; i < level.count; i++)
		asked[i] = bus_ask(level.items[i]->object, "Accessible", "GetState", "");
	for (size_t i = 0; i < level.count; i++) {
		struct control *control = level.items[i];

		control->states = answer_states(asked[i]);
		bool visible = control_is(control, ATSPI_STATE_VISIBLE),
		     showing = quirks_is_showing(control);

		control->offscreen |= !showing;
		if (showing ||
		    (reach == ALSO_OFFSCREEN && control->states &&
			can_hold_offscreen(control->parent) &&
			(visible || control_scrolls(control->parent))))
			level_add(&kept, control);
	}
	return kept;
}

static struct level keep_in_view(struct level level, enum reach reach)
{
	question **asked = allocate(level.count, sizeof(question *));
	struct level kept = { 0 };

	for (size_t i = 0; i < level.count; i++)
		asked[i] = bus_ask(level.items[i]->object, "Component", "GetExtents", "u",
		    control_coordinates(level.items[i]));
	for (size_t i = 0; i < level.count; i++) {
		struct control *control = level.items[i];

		control->extents = answer_box(asked[i]);
		quirks_place(control);
		if (control->toolkit == GTK4 && box_is_empty(control->extents) &&
		    control->depth > 0)
			continue;
		bool cut_off = !box_is_empty(control->clip) && !box_is_empty(control->extents) &&
		    box_is_empty(box_intersect(control->clip, control->extents));

		/* GTK 3 says that such a cell is showing, but gives it no place. */
		bool in_table = control->parent->role == ATSPI_ROLE_TABLE ||
		    control->parent->role == ATSPI_ROLE_TREE_TABLE;

		control->offscreen |= cut_off || (in_table && box_is_empty(control->extents));
		if (!control->offscreen || reach == ALSO_OFFSCREEN)
			level_add(&kept, control);
	}
	return kept;
}

static void adopt(struct tree *tree, struct control *control)
{
	struct control *parent = control->parent;

	*(parent->last_child ? &parent->last_child->next : &parent->first_child) = control;
	parent->last_child = control;
	tree->all[tree->count++] = control;
}

/* Returns those that are really there. */
static struct level identify(struct tree *tree, struct level level)
{
	question *(*asked)[3] = allocate(level.count, sizeof(*asked));
	struct level kept = { 0 };

	for (size_t i = 0; i < level.count; i++) {
		asked[i][0] = bus_ask(level.items[i]->object, "Accessible", "GetRole", "");
		asked[i][1] = bus_ask_property(level.items[i]->object, "Accessible", "Name");
		asked[i][2] = bus_ask_property(level.items[i]->object, "Accessible", "ChildCount");
	}
	for (size_t i = 0; i < level.count; i++) {
		struct control *control = level.items[i];
		double role = answer_number(asked[i][0], ATSPI_ROLE_UNKNOWN);

		control->role =
		    role >= 0 && role < ATSPI_ROLE_COUNT ? (AtspiRole)role : ATSPI_ROLE_UNKNOWN;
		control->name = answer_text(asked[i][1]);
		double count = answer_number(asked[i][2], 0);

		/* A count that has overflowed is a large one. */
		control->child_count = count >= 0 && count <= INT32_MAX ? (int)count : INT32_MAX;
		if (quirks_admit(control)) {
			adopt(tree, control);
			level_add(&kept, control);
		}
	}
	return kept;
}

static bool has_too_many(const struct control *control, enum reach reach)
{
	bool managed = control_is(control, ATSPI_STATE_MANAGES_DESCENDANTS) ||
	    control->role == ATSPI_ROLE_TABLE;

	if (managed && reach != ALSO_OFFSCREEN && !control_is_in_browser(control) &&
	    control->toolkit != GTK4)
		return control->child_count > MOST_LISTED_IF_MANAGED;
	return control->child_count > MOST_LISTED;
}

static bool is_searched(const struct control *control, enum reach reach)
{
	return reach == ONLY_PASSWORDS && control_is_in_browser(control);
}

/* No password field is among the cells of a spreadsheet. */
static bool has_children_to_read(const struct control *control, enum reach reach)
{
	return control->child_count &&
	    (reach != ONLY_PASSWORDS || control->role != ATSPI_ROLE_TABLE ||
		control->child_count <= MOST_LISTED);
}

static struct level next_level(struct level level, enum reach reach)
{
	question **asked = allocate(level.count, sizeof(question *));
	struct level next = { 0 };

	for (size_t i = 0; i < level.count; i++) {
		const struct control *control = level.items[i];

		if (!has_children_to_read(control, reach))
			continue;
		if (is_searched(control, reach))
			asked[i] = control->depth ?
			    NULL :
			    bus_ask_for_roles(
				control->object, ATSPI_ROLE_PASSWORD_TEXT, ATSPI_ROLE_DOCUMENT_WEB);
		else if (!has_too_many(control, reach))
			asked[i] = bus_ask(control->object, "Accessible", "GetChildren", "");
	}
	for (size_t i = 0; i < level.count; i++) {
		struct control *control = level.items[i];

		if (!has_children_to_read(control, reach))
			continue;
		struct objects children = answer_objects(asked[i]);
		enum toolkit toolkit = control->toolkit;

		/* One that cannot search after all is walked. */
		if (asked[i] && !children.items && is_searched(control, reach)) {
			toolkit = OTHER_TOOLKIT;
			children = answer_objects(
			    bus_ask(control->object, "Accessible", "GetChildren", ""));
		} else if (!is_searched(control, reach) && has_too_many(control, reach) &&
		    !control->offscreen) {
			children = points_scan(control);
		}
		add_children(&next, control, children, toolkit);
	}
	return next;
}

struct tree *tree_read(enum reach reach)
{
	struct tree *tree = allocate(1, sizeof(*tree));

	tree->root.depth = -1;
	tree->all = allocate(TREE_NODE_LIMIT, sizeof(struct control *));
	for (struct level level = read_top_levels(tree); level.count;
	     level = next_level(level, reach)) {
		level = keep_in_view(keep_present(level, reach), reach);
		tree->truncated = tree->count + level.count > TREE_NODE_LIMIT ||
		    (level.count && level.items[0]->depth == TREE_DEPTH_LIMIT);
		if (tree->truncated)
			break;
		level = identify(tree, level);
	}
	quirks_finish(tree);
	return tree;
}
