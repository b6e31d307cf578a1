#include "xinput/nodes.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "lib/die.h"
#include "lib/number.h"
#include "lib/text.h"

enum { ANSWER_LIMIT = 16 << 20 };

int nodes_socket(const struct arguments *arguments)
{
	return require_int("--a11y-fd", option_value(arguments, "--a11y-fd", "-1"), -1, INT_MAX);
}

char *nodes_wording(const cJSON *query)
{
	const char *role = json_string(query, "role"), *name = json_string(query, "name");

	return name ? format("%s \"%s\"", role ? role : "node", name) :
		      copy_string(role ? role : "node");
}

cJSON *nodes_find(int socket, const cJSON *query)
{
	if (socket < 0)
		die(EXIT_REFUSED, "no-a11y", "finding %s needs accessibility; start with --a11y",
		    nodes_wording(query));
	char *line = format("%s\n", json_compact(query)), block[16384];
	struct buffer text = { 0 };

	/* If it has ended already, its error is there to read. The watchdog limits the wait. */
	send(socket, line, strlen(line), MSG_NOSIGNAL);
	for (ssize_t length; !strchr(buffer_string(&text), '\n') && text.length < ANSWER_LIMIT &&
	     (length = recv(socket, block, sizeof(block), 0)) > 0;)
		buffer_append(&text, block, (size_t)length);
	cJSON *answer = json_parse_object(text.data, text.length);
	const char *message = json_string(answer, "message");

	if (!cJSON_IsArray(json_get(answer, "nodes")))
		die(EXIT_REFUSED, "no-a11y", "cannot look for %s: %s", nodes_wording(query),
		    message ? message : "the accessibility client gave no answer");
	cJSON *nodes = cJSON_DetachItemFromObjectCaseSensitive(answer, "nodes");

	cJSON_Delete(answer);
	free(text.data);
	free(line);
	return nodes;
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

struct box node_extents(const cJSON *node)
{
	return box_from_json(json_get(node, "extents"));
}

const struct window *node_window(const cJSON *node, const struct scene *scene)
{
	const cJSON *top = json_get(node, "top_level");
	struct box extents = node_extents(top);
	const struct window *best = NULL;
	int best_score = 0;

	for (const struct window *window = scene->windows; window < scene->windows + scene->count;
	     window++) {
		bool named = text_equal(window->title, json_string(top, "name")) &&
		    !box_is_empty(box_intersect(window->area, extents));
		int score = 2 * named +
		    (box_equal(window->area, extents) || box_equal(window->outline, extents));

		if (score >= best_score)
			best = score > best_score ? window : NULL;
		best_score = score > best_score ? score : best_score;
	}
	return best;
}
