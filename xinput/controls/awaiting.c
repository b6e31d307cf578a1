#include "xinput/controls/awaiting.h"

#include <string.h>
#include <sys/param.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/text.h"
#include "lib/x11/connection.h"
#include "xinput/controls/listing.h"

/* Toolkits announce few of these changes, so we look again, ever more rarely. */
/* A program that is laying a window out may list a control twice for a moment. */
enum { AMBIGUITY_MS = 1000 };
enum { FIRST_PAUSE_MS = 20, LONGEST_PAUSE_MS = 250, STILL_MS = 40, VALUE_IN_MESSAGE = 200 };

/* Why a look was not enough. The message quotes got, so that a record can withhold it. */
struct shortfall {
	const char *code, *summary, *expected, *got;
};

struct look {
	cJSON *result; /* NULL unless it is met */
	struct shortfall shortfall;
	struct matches rivals; /* if several matched */
	int64_t again_in;      /* if not 0, one more look is due then, whatever the deadline */
};

typedef struct look looker(struct awaiting *awaiting);

static noreturn void give_up(struct shortfall shortfall, int64_t timeout, int64_t waited)
{
	const char *summary = format("after %g s, %s", (double)timeout / 1000, shortfall.summary),
		   *got = shortfall.got;
	cJSON *details = json_object();

	json_set_string(details, "condition", "control");
	json_set_integer(details, "waited_ms", waited);
	if (got) {
		json_set_string(details, "expected", shortfall.expected);
		json_set_string(details, "got", got);
	}
	die_add_details(json_compact(details));
	die(EXIT_REFUSED, shortfall.code, "%s%s", summary,
	    got ? format("; expected \"%.*s\", got \"%.*s\"", VALUE_IN_MESSAGE, shortfall.expected,
		      VALUE_IN_MESSAGE, got) :
		  "");
}

static cJSON *keep_looking(struct awaiting *awaiting, looker *look_once)
{
	int64_t started = clock_now(),
		timeout = json_integer(awaiting->parameters, "timeout_ms", 0);

	int64_t refuse_at = NO_DEADLINE;

	for (int64_t pause = FIRST_PAUSE_MS;; pause = MIN(pause * 3 / 2, LONGEST_PAUSE_MS)) {
		bool last = clock_now() >= started + timeout;
		struct look look = look_once(awaiting);

		if (look.result) {
			json_set_string(look.result, "condition", "control");
			json_set_integer(look.result, "waited_ms", clock_now() - started);
			return look.result;
		}
		refuse_at =
		    look.rivals.count ? MIN(refuse_at, clock_now() + AMBIGUITY_MS) : NO_DEADLINE;
		if (look.rivals.count && (last || clock_now() >= refuse_at))
			locator_require_one(look.rivals, json_get(awaiting->parameters, "node"));
		if (last && !look.again_in)
			give_up(look.shortfall, timeout, clock_now() - started);
		readable_by(xcb_get_file_descriptor(awaiting->scene.connection),
		    clock_now() + (look.again_in ? look.again_in : pause));
		connection_check(awaiting->scene.connection);
	}
}

static struct look unmet(const char *summary, const char *expected, const char *got)
{
	return (struct look){ .shortfall = { "timeout", summary, expected, got } };
}

static struct look met(struct awaiting *awaiting, const cJSON *node)
{
	struct node_place place =
	    node ? node_locate(node, &awaiting->scene) : (struct node_place){ 0 };
	cJSON *result = place.window ? window_json(place.window) : json_object();

	if (node)
		json_set(json_set(result, "node",
			     node_found_by(node, json_get(awaiting->parameters, "node"))),
		    "extents", box_json_or_null(place.box));
	return (struct look){ .result = result };
}

/* The next line that is not blank, without the space at its end; NULL if there is none. */
static const char *take_line(const char **rest, size_t *number)
{
	for (const char *line; *(line = *rest);) {
		size_t length = strcspn(line, "\r\n");

		*rest +=
		    length + (text_starts_with(line + length, "\r\n") ? 2 : line[length] != '\0');
		++*number;
		while (length > 0 && strchr(" \t", line[length - 1]))
			length--;
		if (length > 0)
			return format("%.*s", (int)length, line);
	}
	return NULL;
}

static struct look judge_outline(struct awaiting *awaiting, const char *outline)
{
	const char *wanted = awaiting->expected, *expected, *got;
	size_t number = 0;

	do {
		expected = take_line(&wanted, &number);
		got = take_line(&outline, &(size_t){ 0 });
	} while (expected && text_equal(expected, got));
	if (!expected && !got)
		return met(awaiting, NULL);
	return unmet(format("the outline differed at line %zu", number + !expected),
	    expected ? expected : "", got ? got : "");
}

static struct look judge_node(struct awaiting *awaiting, const cJSON *node, const char *wording)
{
	const char *value = awaiting->expected ? awaiting->expected :
						 json_string(awaiting->parameters, "value"),
		   *held = json_string(node, "value");
	struct list states = json_strings(json_get(node, "states"));

	json_each (state, json_get(awaiting->parameters, "states"))
		if (!node_has_state(node, state->valuestring))
			return unmet(format("%s was not %s", wording, state->valuestring),
			    state->valuestring, list_join(&states, ", "));
	json_each (state, json_get(awaiting->parameters, "not_states"))
		if (node_has_state(node, state->valuestring))
			return unmet(format("%s was still %s", wording, state->valuestring),
			    format("not %s", state->valuestring), list_join(&states, ", "));
	if (value && text_equal(json_string(node, "role"), "password text"))
		die(EXIT_REFUSED, "sensitive",
		    "%s is a password field, and its value is never read", wording);
	if (value && !held)
		return unmet(format("%s had no value", wording), NULL, NULL);
	if (value && !text_equal(value, held))
		return unmet(format("%s had another value", wording), value,
		    option_given(awaiting->arguments, "--secret") ? NULL : held);
	return met(awaiting, node);
}

static struct look look_for_condition(struct awaiting *awaiting)
{
	const cJSON *query = json_get(awaiting->parameters, "node"),
		    *answer = nodes_ask(awaiting->socket, ASK_CONTENTS),
		    *nodes = json_get(answer, "nodes");
	bool gone = json_true(awaiting->parameters, "gone");
	int64_t count = json_integer(awaiting->parameters, "count", gone ? 0 : -1);

	nodes_require_whole(answer);
	/* A program that has not joined yet would otherwise pass for one without the control. */
	if (nodes_absence(answer))
		return unmet(
		    format("there were no controls: %s", nodes_absence(answer)), NULL, NULL);
	struct matches matches = reach_matches(nodes, query, &awaiting->choice, &awaiting->scene);

	if (query && count < 0 && (matches = reach_narrow(matches, &awaiting->scene)).count > 1)
		return (struct look){ .rivals = matches };
	if (option_given(awaiting->arguments, "--outline") && (!query || matches.count))
		return judge_outline(awaiting,
		    listing_outline(nodes, query ? locator_require_one(matches, query) : NULL));
	if (!matches.count && count < 0)
		matches =
		    reach_matches(json_get(nodes_ask(awaiting->socket, ASK_OFFSCREEN), "nodes"),
			query, &awaiting->choice, &awaiting->scene);
	if (count >= 0 && (size_t)count != matches.count)
		return unmet(gone ?
			format("%s was still there", locator_wording(query)) :
			format("the wrong number of controls matched %s", locator_wording(query)),
		    format("%d", (int)count), format("%zu", matches.count));
	if (count >= 0)
		return met(awaiting, NULL);
	if (!matches.count)
		return unmet(format("no %s was showing%s", locator_wording(query),
				 locator_suggestion(nodes, query)),
		    NULL, NULL);
	const cJSON *node = locator_require_one(matches, query);

	return judge_node(awaiting, node, locator_wording(json_get(query, "id") ? node : query));
}

cJSON *await_condition(struct awaiting *awaiting)
{
	return keep_looking(awaiting, look_for_condition);
}

static struct look look_for_reach(struct awaiting *awaiting)
{
	static struct box before;
	static int moves;
	struct reach reach = reach_control(awaiting->socket, json_get(awaiting->parameters, "node"),
	    &awaiting->choice, &awaiting->scene, !option_given(awaiting->arguments, "--hover"));
	bool possible = !reach.code || reach.direction,
	     still = moves > 0 && box_equal(before, reach.box);

	before = reach.box;
	if (!possible) {
		moves = 0;
		return (struct look){ .shortfall = { reach.code, reach.problem, NULL, NULL },
			.rivals = reach.rivals };
	}
	if (!still)
		return (struct look){
			.shortfall = { "timeout",
			    format("%s had not stopped moving", locator_wording(reach.node)), NULL,
			    NULL },
			.again_in = moves++ ? 0 : STILL_MS
		};
	struct look look = met(awaiting, reach.node);

	json_merge(look.result, window_json(reach.window), NULL);
	json_set_integer(look.result, "x", reach.x - reach.window->area.x);
	json_set_integer(look.result, "y", reach.y - reach.window->area.y);
	json_set_string(look.result, "scroll", reach.direction);
	json_set_integer(look.result, "distance", reach.distance);
	return look;
}

cJSON *await_reach(struct awaiting *awaiting)
{
	return keep_looking(awaiting, look_for_reach);
}
