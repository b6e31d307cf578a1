#include "xinput/controls/listing.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/text.h"
#include "lib/x11/locator.h"
#include "lib/x11/nodes.h"

enum { DEPTH_LIMIT = 128 };

static cJSON *subtree(const cJSON *nodes, const cJSON *top)
{
	if (!top)
		return json_copy(nodes);
	cJSON *kept = json_array();

	json_append(kept, json_copy(top));
	for (const cJSON *node = top->next;
	     node && json_integer(node, "depth", 0) > json_integer(top, "depth", 0);
	     node = node->next)
		json_append(kept, json_copy(node));
	return kept;
}

/* The focus is left out, since it says where the last click was and not what the program holds. */
static char *outline_line(const cJSON *node, int level)
{
	struct list states = { 0 };
	const char *name = json_string(node, "name"), *value = json_string(node, "value");

	json_each (state, json_get(node, "states"))
		list_add_if(
		    &states, !text_equal(state->valuestring, "focused"), state->valuestring);
	return format("%*s%s%s%s%s%s%s\n", 2 * level, "",
	    locator_plain_role(json_string(node, "role")), *name ? " " : "",
	    *name ? text_json_string(name) : "",
	    states.count ? format(" [%s]", list_join(&states, ", ")) : "", value ? " = " : "",
	    value ? text_json_string(value) : "");
}

char *listing_outline(const cJSON *nodes, const cJSON *top)
{
	int64_t open[DEPTH_LIMIT];
	struct buffer text = { 0 };
	int level = 0;

	json_each (node, subtree(nodes, top)) {
		int64_t depth = json_integer(node, "depth", 0);

		while (level > 0 && open[level - 1] >= depth)
			level--;
		/* A scroll bar's value and presence go by the size of the fonts. */
		if (node_is_mere_layout(node) ||
		    text_equal(json_string(node, "role"), "scroll bar") || level == DEPTH_LIMIT)
			continue;
		buffer_append_string(&text, outline_line(node, level));
		open[level++] = depth;
	}
	return buffer_string(&text);
}

static void print_tree(const cJSON *answer, const cJSON *top, bool all)
{
	cJSON *result = json_object(), *listed = json_array();

	json_each (node, subtree(json_get(answer, "nodes"), top))
		if (all || !node_is_mere_layout(node))
			json_merge(json_append(listed, json_object()), node,
			    WORDS("depth", "role", "name", "states", "extents", "id", "value"));
	json_set_bool(result, "self_reported", true);
	json_merge(result, answer, WORDS("truncated"));
	json_set(result, "nodes", listed);
	if (nodes_absence(answer))
		json_set_string(result, "why_empty", nodes_absence(answer));
	json_print(result);
}

void listing_print(const struct arguments *arguments, const cJSON *query, const cJSON *answer)
{
	bool finds = text_equal(arguments->operands.items[0], "find"),
	     outlines = option_given(arguments, "--outline");

	if (query || outlines)
		nodes_require_whole(answer);
	if ((query || outlines) && nodes_absence(answer))
		die(EXIT_REFUSED, "no-node", "there are no controls: %s", nodes_absence(answer));
	const cJSON *scopes = json_get(query, "within");

	/* The tree within something is the tree of that thing. */
	if (!finds && cJSON_GetArraySize(query) == 1 && cJSON_GetArraySize(scopes) == 1)
		query = locator_scope(json_first(scopes)->valuestring);
	const cJSON *match = query ? locator_only(json_get(answer, "nodes"), query) : NULL;

	if (outlines)
		fputs(listing_outline(json_get(answer, "nodes"), match), stdout);
	else if (finds)
		json_print(node_for_caller(match));
	else
		print_tree(answer, match, option_given(arguments, "--all"));
}
