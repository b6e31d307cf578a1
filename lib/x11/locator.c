#include "lib/x11/locator.h"

#include <ctype.h>
#include <locale.h>
#include <regex.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/text.h"

/* Each match is compared with the others, so only so many are. */
enum { MOST_COMPARED = 50 };

/* Roles that stand for several, since toolkits call the same thing by different names. */
static const struct {
	const char *role;
	const char *const *members;
} families[] = {
	{ "button", WORDS("button", "toggle button", "push button menu") },
	{ "dialog", WORDS("dialog", "alert", "file chooser", "color chooser", "font chooser") },
	{ "field", WORDS("text", "entry", "password text", "spin button") },
	{ "toggle",
	    WORDS("check box", "radio button", "toggle button", "switch", "check menu item",
		"radio menu item") },
	{ "chooser",
	    WORDS(
		"combo box", "list", "list box", "page tab list", "table", "tree", "tree table") },
	{ "option",
	    WORDS("menu item", "check menu item", "radio menu item", "list item", "table cell",
		"tree item", "page tab", "label") },
	{ "popup option",
	    WORDS("menu", "menu item", "check menu item", "radio menu item", "list item",
		"table cell", "label") },
	{ "menu entry", WORDS("menu", "menu item", "check menu item", "radio menu item") },
};

static void compile(regex_t *compiled, const char *pattern)
{
	char problem[100];
	int error = regcomp(compiled, pattern, REG_EXTENDED | REG_NOSUB);

	if (error) {
		regerror(error, compiled, problem, sizeof(problem));
		die_usage(
		    "--name-matches \"%s\" is not a regular expression: %s", pattern, problem);
	}
}

void locator_prepare(const cJSON *query)
{
	const char *pattern = json_string(query, "name_matches"), *id = json_string(query, "id");
	regex_t compiled;

	if (pattern) {
		setlocale(LC_CTYPE, "C.UTF-8");
		compile(&compiled, pattern);
		regfree(&compiled);
	}
	json_each (scope, json_get(query, "within"))
		if (!strchr(scope->valuestring, ':') || text_equal(scope->valuestring, ":"))
			die_usage("--within needs ROLE:NAME, of which one may be empty; not \"%s\"",
			    scope->valuestring);
	if (id &&
	    (id[strspn(id, "0123456789abcdef")] ||
		(strlen(id) != ID_DIGITS && strlen(id) != HANDLE_DIGITS)))
		die_usage("--node needs an id from a11y tree, not \"%s\"", id);
}

char *locator_plain_role(const char *role)
{
	char *plain = copy_string(role ? role : "");

	for (char *at = plain; *at; at++)
		*at = (char)(strchr("-_", *at) ? ' ' : tolower((unsigned char)*at));
	if (text_equal(plain, "push button"))
		memcpy(plain, "button", sizeof("button"));
	return plain;
}

static int64_t depth_of(const cJSON *node)
{
	return json_integer(node, "depth", 0);
}

bool node_fits_role(const char *wanted, const cJSON *node)
{
	char *role = locator_plain_role(json_string(node, "role"));
	bool fits = !*wanted || text_equal(wanted, role);

	for (size_t i = 0; i < LENGTH(families); i++)
		if (text_equal(wanted, families[i].role))
			fits = text_is_among(role, families[i].members);
	release(role);
	/* GTK gives the chooser inside such a window the same role. */
	if (text_equal(wanted, "dialog") && !text_equal(json_string(node, "role"), "dialog"))
		return fits && depth_of(node) == 0;
	if (text_equal(wanted, "field"))
		return fits &&
		    (node_has_state(node, "editable") || node_has_state(node, "disabled") ||
			text_equal(json_string(node, "role"), "spin button"));
	return fits && (!text_equal(wanted, "popup option") || json_true(node, "in_menu"));
}

/* Three dots are an ellipsis, and a label's final colon is no part of its field's name. */
static size_t stem_length(const char *name, const char **ending)
{
	size_t length = strlen(name);

	for (const char *const *end = WORDS("...", "\xe2\x80\xa6", ":"); *end; end++) {
		if (length > strlen(*end) && text_equal(name + length - strlen(*end), *end)) {
			*ending = **end == ':' ? "" : "...";
			return length - strlen(*end);
		}
	}
	*ending = "";
	return length;
}

bool node_fits_name(const char *wanted, const cJSON *node)
{
	const char *name = json_string(node, "name"), *ending, *wanted_ending;

	if (!wanted || !name)
		return !wanted;
	size_t length = stem_length(name, &ending);

	return length == stem_length(wanted, &wanted_ending) && memcmp(name, wanted, length) == 0 &&
	    text_equal(ending, wanted_ending);
}

const cJSON *node_parent(const cJSON *node)
{
	int64_t depth = depth_of(node);

	while (depth > 0 && node && depth_of(node) >= depth)
		node = node->prev && node->prev->next ? node->prev : NULL;
	return depth > 0 ? node : NULL;
}

static bool is_below(const cJSON *node, const cJSON *above)
{
	while (node && depth_of(node) > depth_of(above) && (node = node_parent(node)))
		if (node == above)
			return true;
	return false;
}

bool node_is_label(const cJSON *node)
{
	return text_is_among(json_string(node, "role"), WORDS("label", "static"));
}

/* A button and its own label, or a field and the label beside it, are not two controls of that
 * name. */
static bool is_echo(const cJSON *node, struct matches others)
{
	for (size_t i = 0; i < others.count; i++) {
		const cJSON *other = others.items[i];

		if (other == node || node_is_label(other) ||
		    !text_equal(json_string(other, "name"), json_string(node, "name")))
			continue;
		if (node_is_label(node) ||
		    (depth_of(other) > 0 && depth_of(node) <= depth_of(other) + 2 &&
			is_below(node, other)))
			return true;
	}
	return false;
}

static bool is_same(const cJSON *one, const cJSON *other, const char *key)
{
	return cJSON_Compare(json_get(one, key), json_get(other, key), true);
}

/* GTK 3 and Java list an open menu twice: below what opened it, and as a window or a layer. */
static bool is_among(const cJSON *node, struct matches matches)
{
	for (size_t i = 0; i < matches.count && i < MOST_COMPARED; i++) {
		const cJSON *other = matches.items[i];

		if (is_same(node, other, "id") ||
		    (json_true(node, "in_menu") && is_same(node, other, "name") &&
			is_same(node, other, "extents")))
			return true;
	}
	return false;
}

static struct matches without_echoes(struct matches matches)
{
	struct matches kept = { allocate(matches.count, sizeof(const cJSON *)), 0 };

	for (size_t i = 0; i < matches.count; i++)
		if (!is_among(matches.items[i], kept) &&
		    (matches.count > MOST_COMPARED || !*json_string(matches.items[i], "name") ||
			!is_echo(matches.items[i], matches)))
			kept.items[kept.count++] = matches.items[i];
	return kept;
}

/* Among those below scope, or among all for NULL. */
static struct matches search(const cJSON *nodes, const cJSON *scope, const cJSON *query)
{
	const char *role = locator_plain_role(json_string(query, "role")),
		   *pattern = json_string(query, "name_matches"), *id = json_string(query, "id");
	struct matches matches = {
		allocate((size_t)cJSON_GetArraySize(nodes), sizeof(const cJSON *)), 0
	};
	regex_t compiled;

	if (pattern)
		compile(&compiled, pattern);
	for (const cJSON *node = scope ? scope->next : json_first(nodes);
	     node && (!scope || depth_of(node) > depth_of(scope)); node = node->next)
		if (json_string(node, "name") && json_string(node, "id") &&
		    node_fits_name(json_string(query, "name"), node) &&
		    node_fits_role(role, node) &&
		    (!id || text_starts_with(json_string(node, "id"), id)) &&
		    (!pattern || regexec(&compiled, json_string(node, "name"), 0, NULL, 0) == 0))
			matches.items[matches.count++] = node;
	if (pattern)
		regfree(&compiled);
	return without_echoes(matches);
}

cJSON *locator_scope(const char *given)
{
	size_t colon = strcspn(given, ":");
	cJSON *query = json_object();

	if (*given == SCOPE_BY_HANDLE)
		json_set_string(query, "id", format("%.*s", (int)colon - 1, given + 1));
	else if (colon)
		json_set_string(query, "role", format("%.*s", (int)colon, given));
	if (given[colon] && given[colon + 1])
		json_set_string(query, "name", given + colon + 1);
	return query;
}

/* A combo box that can be typed in has the name, and the field inside it has none. */
static struct matches fields_of_combo_boxes(
    const cJSON *nodes, const cJSON *scope, const cJSON *query)
{
	cJSON *outer = json_copy(query);

	json_set_string(outer, "role", "combo box");
	struct matches boxes = search(nodes, scope, outer), fields = { boxes.items, 0 };

	for (size_t i = 0; i < boxes.count; i++) {
		struct matches inside = search(nodes, boxes.items[i], locator_scope("field:"));

		if (inside.count)
			fields.items[fields.count++] = inside.items[0];
	}
	return fields;
}

struct matches locator_match_all(const cJSON *nodes, const cJSON *query)
{
	const cJSON *scope = NULL;

	json_each (given, json_get(query, "within")) {
		const cJSON *outer = locator_scope(given->valuestring);
		struct matches found = search(nodes, scope, outer);

		if (!found.count)
			return found;
		scope = locator_require_one(found, outer);
	}
	struct matches matches = search(nodes, scope, query);

	if (!matches.count && text_equal(json_string(query, "role"), "field"))
		return fields_of_combo_boxes(nodes, scope, query);
	if (matches.count || !text_equal(json_string(query, "role"), "menu entry"))
		return matches;
	/* Many programs have a button in place of a menu bar. */
	cJSON *button = json_copy(query);

	json_set_string(button, "role", "button");
	return search(nodes, scope, button);
}

struct matches locator_take_nth(struct matches matches, const cJSON *query)
{
	size_t nth = (size_t)json_integer(query, "nth", 0);

	if (!nth)
		return matches;
	return nth <= matches.count ? (struct matches){ matches.items + nth - 1, 1 } :
				      (struct matches){ 0 };
}

struct matches locator_match(const cJSON *nodes, const cJSON *query)
{
	return locator_take_nth(locator_match_all(nodes, query), query);
}

const cJSON *locator_only(const cJSON *nodes, const cJSON *query)
{
	return locator_require_one(locator_match(nodes, query), query);
}

bool node_has_state(const cJSON *node, const char *state)
{
	json_each (item, json_get(node, "states"))
		if (text_equal(cJSON_GetStringValue(item), state))
			return true;
	return false;
}

bool node_is_mere_layout(const cJSON *node)
{
	return text_equal(json_string(node, "name"), "") &&
	    text_is_among(json_string(node, "role"),
		WORDS("filler", "panel", "separator", "scroll pane", "viewport", "root pane",
		    "layered pane", "glass pane", "grouping"));
}

cJSON *node_for_caller(const cJSON *node)
{
	cJSON *shown = json_object();

	json_merge(shown, node,
	    WORDS("role", "name", "states", "extents", "depth", "in_menu", "top_level", "id",
		"value"));
	json_set_bool(shown, "self_reported", true);
	return shown;
}

cJSON *node_found_by(const cJSON *node, const cJSON *query)
{
	cJSON *shown = node_for_caller(node), *likeness = json_object();
	const cJSON *first = node;

	if (!json_string(query, "id"))
		return shown;
	while (first->prev && first->prev->next)
		first = first->prev;
	const cJSON list = { .type = cJSON_Array, .child = (cJSON *)first };
	json_merge(likeness, node, WORDS("role", "name"));
	struct matches alike = search(&list, NULL, likeness);

	for (size_t i = 0; alike.count > 1 && i < alike.count; i++)
		if (alike.items[i] == node)
			json_set_integer(shown, "nth", (int64_t)i + 1);
	return shown;
}
