/* xa11y: list or find the controls that programs expose through AT-SPI. It sends no input. */
#include <stdio.h>

#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/base/text.h"
#include "lib/command/request.h"
#include "lib/x11/nodes.h"
#include "xinput/a11y-walk.h"

/* A search of part of the tree could miss a second match, or a password field. */
static cJSON *whole_tree(bool with_text)
{
	bool truncated;
	cJSON *nodes = walk_tree(with_text, &truncated);

	if (truncated)
		die(EXIT_REFUSED, "no-a11y", "the tree has more than %d nodes or %d levels",
		    WALK_NODE_LIMIT, WALK_DEPTH_LIMIT);
	return nodes;
}

static bool is_mere_layout(const cJSON *node)
{
	return !*json_string(node, "name") &&
	    text_is_among(json_string(node, "role"),
		WORDS("filler", "panel", "separator", "scroll pane", "viewport"));
}

static void print_tree(bool all)
{
	cJSON *result = json_object(), *listed = json_array();
	bool truncated;

	json_each (node, walk_tree(false, &truncated))
		if (all || !is_mere_layout(node))
			json_merge(json_append(listed, json_object()), node,
			    WORDS("depth", "role", "name", "states", "extents"));
	json_set_bool(result, "self_reported", true);
	json_set_bool(result, "truncated", truncated);
	json_set(result, "nodes", listed);
	json_print(result);
}

static void print_match(const cJSON *query)
{
	cJSON *node = nodes_only(nodes_select(whole_tree(false), query), query);

	json_set_bool(node, "self_reported", true);
	json_print(node);
}

static void limit_time(int64_t milliseconds)
{
	watchdog_start(milliseconds,
	    format("no answer to an accessibility query in %g s", (double)milliseconds / 1000));
}

/* For the X tools, which must ask at the very moment that they act. */
static void serve(int64_t timeout)
{
	int question;

	for (watchdog_stop(); (question = getchar()) == '\n' || question == 't'; watchdog_stop()) {
		cJSON *answer = json_object();

		limit_time(timeout);
		json_set(answer, "nodes", whole_tree(question == 't'));
		json_print(answer);
		cJSON_Delete(answer);
	}
}

int main(int argc, char **argv)
{
	struct arguments arguments =
	    command_parse(VERB_A11Y, AS_TOOL, (const char *const *)argv + (argc > 0));
	int64_t timeout = require_seconds("--timeout", option_value(&arguments, "--timeout", "8"));

	options_expect(&arguments, 1, 1);
	const char *verb = arguments.operands.items[0];

	if (!text_equal(verb, "serve"))
		command_expect_operands(VERB_A11Y, &arguments);
	const cJSON *query = a11y_request(&arguments);

	confine(&(struct confinement){ .calls = CALLS_UNIX | CALLS_GLIB });
	limit_time(timeout);
	walk_connect(timeout);
	if (text_equal(verb, "tree"))
		print_tree(option_given(&arguments, "--all"));
	else if (text_equal(verb, "find"))
		print_match(query);
	else
		serve(timeout);
	return EXIT_DONE;
}
