/* Telling a person what a query names, and what to try if it names several controls or none. */
#include "lib/x11/locator.h"

#include "lib/base/die.h"
#include "lib/base/text.h"

enum { CANDIDATES_LISTED = 50, CANDIDATES_IN_MESSAGE = 5, OPTIONS_IN_MESSAGE = 8 };

char *locator_wording(const cJSON *query)
{
	const char *role = json_string(query, "role"), *name = json_string(query, "name"),
		   *pattern = json_string(query, "name_matches");
	struct list words = { 0 };

	if (role && !pattern && !(name && *name))
		list_add(&words, "control with the role");
	list_add(&words, role ? role : "control");
	if (name && *name)
		list_add(&words, format("\"%s\"", name));
	if (pattern)
		list_add(&words, format("with a name matching \"%s\"", pattern));
	if (json_string(query, "id") && !json_get(query, "top_level"))
		list_add(&words, format("with the id %s", json_string(query, "id")));
	json_each (scope, json_get(query, "within"))
		list_add(&words,
		    format("within %s", locator_wording(locator_scope(scope->valuestring))));
	if (json_get(query, "nth"))
		list_add(&words, format("(number %d)", (int)json_integer(query, "nth", 0)));
	return list_join(&words, " ");
}

static bool is_within_likeness(const cJSON *node, const cJSON *like)
{
	while ((node = node_parent(node)))
		if (text_equal(json_string(node, "role"), json_string(like, "role")) &&
		    text_equal(json_string(node, "name"), json_string(like, "name")))
			return true;
	return false;
}

static bool is_only_one_below(struct matches matches, const cJSON *above)
{
	size_t count = 0;

	for (size_t i = 0; i < matches.count; i++)
		count += is_within_likeness(matches.items[i], above);
	return count == 1;
}

/* The flags to add so as to mean that match alone. */
static char *distinction(struct matches matches, size_t which)
{
	const cJSON *node = matches.items[which];

	for (const char *const *key = WORDS("name", "role"); *key; key++) {
		size_t same = 0;

		for (size_t i = 0; i < matches.count; i++)
			same += text_equal(
			    json_string(matches.items[i], *key), json_string(node, *key));
		if (same == 1 && *json_string(node, *key))
			return format("--%s \"%s\"", *key, json_string(node, *key));
	}
	for (const cJSON *above = node; (above = node_parent(above));)
		if (*json_string(above, "name") && is_only_one_below(matches, above))
			return format("--within \"%s:%s\"", json_string(above, "role"),
			    json_string(above, "name"));
	return format("--nth %zu", which + 1);
}

const cJSON *locator_require_one(struct matches matches, const cJSON *query)
{
	cJSON *details = json_object(), *candidates = json_set(details, "candidates", json_array());
	struct list worded = { 0 };

	if (matches.count == 1)
		return matches.items[0];
	if (!matches.count && json_string(query, "id"))
		die(EXIT_REFUSED, "no-node",
		    "the %s has gone or been replaced; see xwitness a11y tree",
		    locator_wording(query));
	if (!matches.count)
		die(EXIT_REFUSED, "no-node", "no %s is showing; see xwitness a11y tree",
		    locator_wording(query));
	for (size_t i = 0; i < matches.count && i < CANDIDATES_LISTED; i++) {
		const char *flags = distinction(matches, i);

		json_set_string(json_append(candidates, node_for_caller(matches.items[i])),
		    "told_apart_by", flags);
		list_add_if(&worded, i < CANDIDATES_IN_MESSAGE, flags);
	}
	die_add_details(json_compact(details));
	die(EXIT_REFUSED, "ambiguous-node", "%zu controls match %s; choose with %s%s",
	    matches.count, locator_wording(query), list_join(&worded, ", or "),
	    matches.count > worded.count ? ", and so on" : "");
}

const char *locator_suggestion(const cJSON *nodes, const cJSON *query)
{
	const char *wanted = json_string(query, "name");
	bool is_popup = text_equal(json_string(query, "role"), "popup option");
	struct list names = { 0 }, options = { 0 };

	if (!wanted)
		return "; see xwitness a11y tree";
	json_each (node, nodes) {
		if (node_fits_name(wanted, node) && !node_is_label(node) &&
		    !node_fits_role(locator_plain_role(json_string(query, "role")), node))
			return format("; the role of that name is %s",
			    locator_plain_role(json_string(node, "role")));
		if (is_popup && node_fits_role("popup option", node) &&
		    *json_string(node, "name") &&
		    !(options.count &&
			text_is_among(format("\"%s\"", json_string(node, "name")), options.items)))
			list_add(&options, format("\"%s\"", json_string(node, "name")));
		list_add_if(&names, !node_fits_name(wanted, node) && *json_string(node, "name"),
		    json_string(node, "name"));
	}
	if (options.count && options.count <= OPTIONS_IN_MESSAGE)
		return format("; there are only %s", list_join(&options, ", "));
	const char *nearest = names.count ? text_nearest(wanted, names.items) : NULL;

	return nearest ? format("; the nearest name is \"%s\"", nearest) :
			 "; see xwitness a11y tree";
}
