/* xwindows: list a display's visible windows, or its screens. */
#include "lib/base/die.h"
#include "lib/command/request.h"
#include "lib/x11/connection.h"
#include "lib/x11/target.h"

static void describe_pointer(cJSON *result, const struct scene *scene)
{
	const xcb_query_pointer_reply_t *reply = xcb_query_pointer_reply(
	    scene->connection, xcb_query_pointer(scene->connection, scene->roots[0].id), NULL);
	cJSON *pointer = json_set(result, "pointer", json_object());

	if (!reply)
		connection_lost();
	json_set_integer(pointer, "x", reply->root_x);
	json_set_integer(pointer, "y", reply->root_y);
	for (int i = 0; i < scene->screen_count; i++)
		if (scene->roots[i].id == reply->root)
			json_set_integer(pointer, "screen", i);
}

int main(int argc, char **argv)
{
	struct arguments arguments =
	    command_parse(VERB_WINDOWS, AS_TOOL, (const char *const *)argv + (argc > 0));

	options_expect(&arguments, 0, 0);
	struct window_choice choice = choice_read(&arguments, NULL);
	struct scene scene = {
		.connection = connection_open(connection_timeout(&arguments, X_TIMEOUT_MS)),
	};
	cJSON *result = json_object(), *windows = json_set(result, "windows", json_array());

	scene_read(&scene);
	target_classify(&choice, &scene);
	const struct window *listed = choice.root ? scene.roots : scene.windows;
	size_t count = choice.root ? (size_t)scene.screen_count : scene.count;

	for (size_t i = 0; i < count; i++)
		if (target_matches(&choice, &listed[i]))
			json_set_string(json_append(windows, window_json(&listed[i])),
			    "window_class", listed[i].class);
	describe_pointer(result, &scene);
	json_print(result);
	return EXIT_DONE;
}
