/* xcontrol: list controls where they are on the screen, and wait for one. It sends no input. */
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/command/request.h"
#include "lib/session/recorder.h"
#include "lib/x11/connection.h"
#include "xinput/controls/awaiting.h"
#include "xinput/controls/listing.h"

static const char usage[] =
    "xcontrol tree | find | wait | reach --a11y-fd N ...\nEach takes --help.";

/* What a look that has begun may take beyond the timeout. */
enum { GRACE_MS = 10000 };
enum { LOOK_AGAIN_MS = 50 };

/* A program joins the bus some time after its window has appeared. */
static const cJSON *await_controls(int socket, const struct scene *scene, int64_t patience)
{
	const cJSON *answer;

	for (int64_t deadline = clock_now() + patience;
	     nodes_absence(answer = nodes_ask(socket, ASK_CONTENTS)) && clock_now() < deadline;)
		readable_by(
		    xcb_get_file_descriptor(scene->connection), clock_now() + LOOK_AGAIN_MS);
	return answer;
}

static int list(const char *const *words)
{
	struct arguments arguments = command_parse(VERB_CONTROLS, AS_TOOL, words);

	options_expect(&arguments, 1, 1);
	const cJSON *query = a11y_request(&arguments);

	if (option_given(&arguments, "--outline"))
		die_without_json();
	locator_prepare(query);
	int64_t patience = connection_patience(&arguments);
	struct scene scene = { .connection = connection_open(
				   patience + connection_timeout(&arguments, X_TIMEOUT_MS)) };
	const cJSON *answer = await_controls(nodes_socket(&arguments), &scene, patience);

	scene_read(&scene);
	json_each (node, json_get(answer, "nodes")) {
		struct node_place place = node_locate(node, &scene);

		if (json_true(json_get(node, "top_level"), "relative") || place.window)
			json_set(node, "extents", box_json_or_null(place.box));
	}
	listing_print(&arguments, query, answer);
	return EXIT_DONE;
}

static int await(const char *const *words, bool reaches)
{
	struct arguments arguments = command_parse(VERB_CONTROL_WAIT, AS_TOOL, words);
	struct request request = control_wait_request(&arguments);
	int64_t timeout = json_integer(request.parameters, "timeout_ms", 0);
	struct awaiting awaiting = { &arguments, request.parameters, request.choice,
		.socket = nodes_socket(&arguments) };

	if (option_given(&arguments, "--file") || option_given(&arguments, "--outline")) {
		struct buffer text = read_input(
		    option_value(&arguments, "--file", option_value(&arguments, "--outline", NULL)),
		    TEXT_FILE_LIMIT, "the file");

		text_from_saved_file(&text);
		awaiting.expected = buffer_string(&text);
	}
	recorder_request(request.action, request.parameters, timeout + GRACE_MS);
	awaiting.scene.connection = connection_open(timeout + GRACE_MS);
	json_print(reaches ? await_reach(&awaiting) : await_condition(&awaiting));
	return EXIT_DONE;
}

int main(int argc, char **argv)
{
	const char *const *words = (const char *const *)argv + (argc > 0);

	if (text_is_among(words[0], WORDS("wait", "reach")))
		return await(words + 1, text_equal(words[0], "reach"));
	if (text_is_among(words[0], WORDS("tree", "find")))
		return list(words);
	options_refuse_verb(words[0], WORDS("tree", "find", "wait", "reach"), usage);
}
