/* xa11y: list or find the controls that programs expose through AT-SPI. It sends no input. */
#include <stdio.h>
#include <string.h>

#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/command/request.h"
#include "lib/x11/locator.h"
#include "lib/x11/nodes.h"
#include "xinput/controls/listener.h"
#include "xinput/controls/listing.h"
#include "xinput/controls/tree.h"

enum { USUAL_TIMEOUT_MS = 8000 };

static const struct tree *last;

static cJSON *read_nodes(enum reach reach, bool with_contents)
{
	struct tree *tree = tree_read(reach);
	cJSON *answer = json_object();

	if (reach != ONLY_PASSWORDS)
		labels_read(tree);
	if (with_contents)
		contents_read(tree);
	json_set(answer, "nodes", tree_json(tree));
	json_set_integer(answer, "programs", tree->programs);
	json_set_bool(answer, "truncated", tree->truncated);
	last = tree;
	return answer;
}

/* The words are a top-level's handle, and a point as its program counts them. */
static cJSON *probe(const char *words)
{
	cJSON *answer = json_object(), *handles = json_set(answer, "handles", json_array());
	int point[2];

	if (!last || strlen(words) <= HANDLE_DIGITS ||
	    !parse_integers(words + HANDLE_DIGITS + 1, ',', 2, point))
		return answer;
	for (const struct control *top = last->root.first_child; top; top = top->next) {
		if (!text_starts_with(words, object_handle(top->object)))
			continue;
		struct objects found = points_probe(last, top, point[0], point[1]);

		for (size_t i = 0; i < found.count; i++)
			json_append(handles, json_text(object_handle(found.items[i])));
	}
	return answer;
}

static cJSON *answer_to(int letter)
{
	if (letter == ASK_PASSWORDS)
		return read_nodes(ONLY_PASSWORDS, false);
	return read_nodes(
	    letter == ASK_OFFSCREEN || letter == ASK_ALL_NODES ? ALSO_OFFSCREEN : ALL_SHOWING,
	    letter == ASK_OFFSCREEN || letter == ASK_CONTENTS);
}

static void limit_time(int64_t milliseconds)
{
	watchdog_start(milliseconds,
	    format("no answer to an accessibility query in %g s", (double)milliseconds / 1000));
}

/* For the X tools, which must ask at the very moment that they act. A tree lasts until the next. */
static void serve(int64_t timeout)
{
	struct arena arena = { 0 };
	char line[64];

	for (int letter; watchdog_stop(), (letter = getchar()) != EOF;) {
		limit_time(timeout);
		if (letter == ASK_AT_POINT && fgets(line, sizeof(line), stdin)) {
			line[strcspn(line, "\n")] = '\0';
			arena_use(&arena);
			json_print(probe(line));
		} else {
			arena_free(&arena);
			arena_use(&arena);
			json_print(answer_to(letter));
		}
		arena_use(NULL);
	}
}

static void connect_within(int64_t timeout)
{
	json_use_arenas();
	limit_time(timeout);
	bus_connect();
}

int main(int argc, char **argv)
{
	if (argc > 3 && text_equal(argv[1], "listen")) {
		listener_accept(argv[2], (const char *const *)argv + 3, CALLS_UNIX | CALLS_GLIB);
		connect_within(USUAL_TIMEOUT_MS);
		serve(USUAL_TIMEOUT_MS);
		return EXIT_DONE;
	}
	struct arguments arguments =
	    command_parse(VERB_A11Y, AS_TOOL, (const char *const *)argv + (argc > 0));
	const char *given = option_value(&arguments, "--timeout", NULL);
	int64_t timeout = given ? require_seconds("--timeout", given) : USUAL_TIMEOUT_MS;

	options_expect(&arguments, 1, 1);
	bool serves = text_equal(arguments.operands.items[0], "serve");

	if (!serves)
		command_expect_operands(VERB_A11Y, &arguments);
	const cJSON *query = a11y_request(&arguments);

	locator_prepare(query);
	confine(&(struct confinement){ .calls = CALLS_UNIX | CALLS_GLIB });
	connect_within(timeout);
	if (serves)
		serve(timeout);
	else
		listing_print(&arguments, query, read_nodes(ALL_SHOWING, true));
	return EXIT_DONE;
}
