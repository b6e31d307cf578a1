#include "lib/x11/nodes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/helper.h"
#include "lib/base/text.h"

enum { LARGEST_SCALE = 4 };

int nodes_socket(const struct arguments *arguments)
{
	return option_descriptor(arguments, "--a11y-fd", false);
}

char *nodes_wording(const cJSON *query)
{
	const char *role = json_string(query, "role"), *name = json_string(query, "name");

	return name ? format("%s \"%s\"", role ? role : "node", name) :
		      copy_string(role ? role : "node");
}

static cJSON *ask(int socket, const char *question)
{
	if (socket < 0)
		die(EXIT_REFUSED, "no-a11y",
		    "a role or name needs accessibility; start with --a11y");
	cJSON *answer = helper_ask(socket, question, strlen(question));
	const char *message = json_string(answer, "message");

	if (!cJSON_IsArray(json_get(answer, "nodes")))
		die(EXIT_REFUSED, "no-a11y", "cannot look for controls: %s",
		    message ? message : "the accessibility client gave no answer");
	cJSON *nodes = cJSON_DetachItemFromObjectCaseSensitive(answer, "nodes");

	cJSON_Delete(answer);
	return nodes;
}

cJSON *nodes_read(int socket)
{
	return ask(socket, "\n");
}

cJSON *nodes_try_read(int socket)
{
	return json_get(helper_ask(socket, "\n", 1), "nodes");
}

cJSON *nodes_read_with_text(int socket)
{
	return ask(socket, "t");
}

/* push-button, PUSH_BUTTON and button are all one: toolkits and versions differ. */
static char *plain_role(const char *role)
{
	char *plain = copy_string(role ? role : "");

	for (char *at = plain; *at; at++)
		*at = (char)(strchr("-_", *at) ? ' ' : tolower((unsigned char)*at));
	if (text_equal(plain, "push button"))
		memcpy(plain, "button", sizeof("button"));
	return plain;
}

cJSON *nodes_select(const cJSON *nodes, const cJSON *query)
{
	const char *name = json_string(query, "name");
	char *wanted = plain_role(json_string(query, "role"));
	cJSON *selected = json_array();

	json_each (node, nodes) {
		char *role = plain_role(json_string(node, "role"));

		if ((!*wanted || text_equal(wanted, role)) &&
		    (!name || text_equal(name, json_string(node, "name"))))
			json_append(selected, json_copy(node));
		free(role);
	}
	free(wanted);
	return selected;
}

cJSON *nodes_only(const cJSON *nodes, const cJSON *query)
{
	int count = cJSON_GetArraySize(nodes);
	cJSON *details = json_object();

	if (count == 0)
		die(EXIT_REFUSED, "no-node", "no %s is showing; see xwitness a11y tree",
		    nodes_wording(query));
	if (count == 1)
		return json_first(nodes);
	json_set(details, "candidates", json_copy(nodes));
	die_add_details(json_compact(details));
	die(EXIT_REFUSED, "ambiguous-node",
	    "%d nodes match %s; give both --role and --name, or a window", count,
	    nodes_wording(query));
}

static struct box scaled_extents(const cJSON *node, int scale)
{
	struct box box = box_from_json(json_get(node, "extents"));

	return (struct box){ scale * box.x, scale * box.y, scale * box.width, scale * box.height };
}

/* How well a top-level fits a window: 0 for not at all. Frames and shadows make it inexact. */
static int fit(const cJSON *top, int scale, const struct window *window)
{
	struct box extents = scaled_extents(top, scale), area = window->area;
	bool named = text_equal(window->title, json_string(top, "name"));
	bool near = !box_is_empty(box_intersect(area, extents)) &&
	    abs(extents.width - area.width) < area.width / 8 &&
	    abs(extents.height - area.height) < area.height / 4;

	if (box_equal(area, extents) || box_equal(window->outline, extents))
		return 2 + named;
	return named && near;
}

struct node_place node_locate(const cJSON *node, const struct scene *scene)
{
	struct node_place place = { 0 };
	int best = 0;

	for (const struct window *window = scene->windows; window < scene->windows + scene->count;
	     window++) {
		for (int scale = 1; scale <= LARGEST_SCALE; scale++) {
			int score = fit(json_get(node, "top_level"), scale, window);

			if (score < best)
				continue;
			place = (struct node_place){ score > best ? window : NULL,
				scaled_extents(node, scale) };
			best = score;
		}
	}
	return box_is_empty(place.box) ? (struct node_place){ 0 } : place;
}
