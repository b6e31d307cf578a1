#include "trace/scribe/naming.h"

#include <string.h>

#include "lib/base/text.h"

enum { FIELD_HEIGHT_LIMIT = 60, LEAST_EDGES = 24, LEVELS_CLIMBED = 3 };

static const char *exact_pattern(const char *title)
{
	struct buffer pattern = { 0 };

	buffer_append_string(&pattern, "^");
	for (const char *at = title; *at; at++) {
		buffer_append_string(&pattern, strchr("\\^$.[|()*+?{", *at) ? "\\" : "");
		buffer_append(&pattern, at, 1);
	}
	buffer_append_string(&pattern, "$");
	return pattern.data;
}

/* One dialog often follows another, so it goes by its title even when it is the only one. */
struct list name_window(const struct scene *scene, const struct window *window)
{
	size_t of_kind = 0, of_title = 0;
	struct list words = { 0 };

	for (const struct window *other = scene->windows; other < scene->windows + scene->count;
	     other++) {
		of_kind += text_equal(other->kind, window->kind);
		of_title += text_equal(other->kind, window->kind) &&
		    text_equal(other->title, window->title);
	}
	bool titled =
	    of_title == 1 && *window->title && (of_kind > 1 || window->role == ROLE_DIALOG);

	if (of_kind != 1 && !titled)
		list_add(&words, "--root");
	else if (titled || !text_equal(window->kind, "main"))
		LIST_ADD(&words, "--window-kind", copy_string(window->kind));
	if (titled)
		LIST_ADD(&words, "--title", exact_pattern(window->title));
	return words;
}

bool node_has_role(const cJSON *node, const char *const *roles)
{
	char *role = locator_plain_role(json_string(node, "role"));
	bool among = text_is_among(role, roles);

	free(role);
	return among;
}

bool node_is_field(const cJSON *node)
{
	return node_has_role(node, WORDS("text", "entry", "password text", "spin button")) &&
	    node_has_state(node, "editable") &&
	    json_integer(json_get(node, "extents"), "height", 0) <= FIELD_HEIGHT_LIMIT;
}

static const char *name_of(const cJSON *node)
{
	const char *name = json_string(node, "name");

	return name && *name ? copy_string(name) : NULL;
}

static cJSON *query_for(const cJSON *node)
{
	cJSON *query = json_object();

	json_set_string(query, "role", locator_plain_role(json_string(node, "role")));
	if (name_of(node))
		json_set_string(query, "name", name_of(node));
	return query;
}

/* The node's place among the matches, from 1, or 0; and how many there are. */
static size_t rank(const cJSON *nodes, const cJSON *query, const cJSON *node, size_t *count)
{
	struct matches matches = locator_match_all(nodes, query);

	*count = matches.count;
	for (size_t i = 0; i < matches.count; i++)
		if (matches.items[i] == node)
			return i + 1;
	return 0;
}

/* The nearest named control around the node that is one of a kind, and holds no rival; or NULL. */
static const char *find_scope(const cJSON *nodes, const cJSON *node)
{
	size_t count;

	for (const cJSON *above = node; (above = node_parent(above));) {
		if (!name_of(above) || !rank(nodes, query_for(above), above, &count) || count != 1)
			continue;
		const char *scope =
		    format("%s:%s", locator_plain_role(json_string(above, "role")), name_of(above));
		cJSON *query = query_for(node);

		json_append(json_set(query, "within", json_array()), json_text(scope));
		if (rank(nodes, query, node, &count) && count == 1)
			return scope;
	}
	return NULL;
}

struct list name_node(const cJSON *nodes, const cJSON *node)
{
	struct list words = { 0 };
	size_t count, place = node ? rank(nodes, query_for(node), node, &count) : 0;

	if (!place)
		return words;
	const char *scope = count > 1 ? find_scope(nodes, node) : NULL;

	LIST_ADD(&words, "--role", locator_plain_role(json_string(node, "role")));
	list_add_option(&words, "--name", name_of(node));
	list_add_option(&words, "--within", scope);
	if (count > 1 && !scope)
		LIST_ADD(&words, "--nth", format("%zu", place));
	return words;
}

/* A menu's items are in the tree of its window, but lie in a popup. */
const cJSON *node_at(
    const cJSON *nodes, const struct scene *scene, const struct window *window, int x, int y)
{
	const cJSON *found = NULL;
	int64_t least = INT64_MAX;

	json_each (node, nodes) {
		struct node_place place = node_locate(node, scene);
		int64_t size = (int64_t)place.visible.width * place.visible.height;
		bool belongs = json_true(node, "in_menu") && window->role == ROLE_POPUP ?
		    place.window != NULL :
		    place.window == window;

		if (belongs && box_contains(place.visible, x, y) && size <= least) {
			found = node;
			least = size;
		}
	}
	return found;
}

const cJSON *node_to_press(const cJSON *node)
{
	const cJSON *around = node;

	/* Where a field has text, the place of a click is that of the cursor. */
	if (node_is_field(node) && !node_has_role(node, WORDS("spin button")))
		return json_string(node, "value") && *json_string(node, "value") ? NULL : node;
	for (int level = 0; around && level <= LEVELS_CLIMBED;
	     level++, around = node_parent(around))
		if (node_has_role(around,
			WORDS("button", "toggle button", "push button menu", "check box",
			    "radio button", "switch", "link", "menu", "menu item",
			    "check menu item", "radio menu item", "combo box")))
			return around;
	return name_of(node) &&
		node_has_role(node,
		    WORDS("page tab", "list item", "table cell", "tree item", "label", "icon",
			"table column header")) ?
	    node :
	    NULL;
}

static bool shows_at(const struct picture *picture, struct box part, int x, int y)
{
	/* From the middle, where the detail is, so that most places fail at once. */
	for (int i = 0; i < part.height; i++) {
		int row = (i + part.height / 2) % part.height;

		if (memcmp(picture_row(picture, part.y + row) + 3 * part.x,
			picture_row(picture, y + row) + 3 * x, 3 * (size_t)part.width) != 0)
			return false;
	}
	return true;
}

bool picture_is_landmark(const struct picture *picture, struct box part, struct box area)
{
	int edges = 0;

	for (int y = part.y; y < part.y + part.height; y++)
		for (int x = part.x + 1; x < part.x + part.width; x++)
			edges += pixel_distance(picture_row(picture, y) + 3 * x,
				     picture_row(picture, y) + 3 * (x - 1)) > 0;
	for (int y = area.y; edges >= LEAST_EDGES && y + part.height <= area.y + area.height; y++)
		for (int x = area.x; x + part.width <= area.x + area.width; x++)
			if ((x != part.x || y != part.y) && shows_at(picture, part, x, y))
				return false;
	return edges >= LEAST_EDGES;
}
