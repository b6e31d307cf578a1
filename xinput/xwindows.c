/* xwindows: list a display's visible windows, or its screens. */
#include "lib/die.h"
#include "xinput/connection.h"
#include "xinput/target.h"

static const struct syntax syntax = { "xwindows [TARGET]\n" TARGET_USAGE, TARGET_OPTIONS, 0 };

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));

	options_expect(&arguments, 0, 0);
	struct selection selection = target_selection(&arguments, NULL);
	struct scene scene = {
		.connection = connection_open(connection_timeout(&arguments, X_TIMEOUT_MS)),
	};
	cJSON *result = json_object(), *windows = json_set(result, "windows", json_array());

	scene_read(&scene);
	target_classify(&selection, &scene);
	const struct window *listed = selection.root ? scene.roots : scene.windows;
	size_t count = selection.root ? (size_t)scene.screen_count : scene.count;

	for (size_t i = 0; i < count; i++)
		if (target_matches(&selection, &listed[i]))
			json_set_string(json_append(windows, window_json(&listed[i])),
			    "window_class", listed[i].class);
	json_print(result);
	return EXIT_DONE;
}
