/* xshot: capture a window, a region or a screen as PNG; and give any PNG's digests. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/attended.h"
#include "lib/clock.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/number.h"
#include "lib/path.h"
#include "lib/privilege.h"
#include "lib/text.h"
#include "xinput/connection.h"
#include "xshot/camera.h"

enum { COVERS_LISTED = 50 };

static const char usage[] =
    "xshot capture [--region X,Y,W,H] [--redact X,Y,W,H]... [TARGET] FILE | - | --output-fd N\n"
    "       xshot digest FILE\n" TARGET_USAGE;

/* A file is written under a temporary name, so that a failure spares what was there. */
struct output {
	int descriptor;
	const char *path;
};

static char *temporary;

static void remove_temporary(void)
{
	if (temporary)
		unlink(temporary);
}

static struct output open_output(const struct arguments *arguments)
{
	const char *number = option_value(arguments, "--output-fd", NULL);
	struct stat status;

	options_expect(arguments, number ? 0 : 1, number ? 0 : 1);
	if (number)
		return (struct output){ require_int("--output-fd", number, 3, INT_MAX), NULL };
	const char *path = arguments->operands.items[0];

	if (text_equal(path, "-")) {
		die_without_json();
		if (isatty(STDOUT_FILENO))
			die_usage("standard output is a terminal; redirect it, or name a file");
		return (struct output){ STDOUT_FILENO, NULL };
	}
	/* A device or a FIFO is written to, never replaced. */
	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
		return (struct output){ open(path, O_WRONLY | O_CLOEXEC), NULL };
	temporary = format("%s/.xshot-XXXXXX", path_parent(path));
	atexit(remove_temporary);
	return (struct output){ mkostemp(temporary, O_CLOEXEC), path };
}

static void describe(
    cJSON *result, const struct picture *picture, struct digest pixels, const struct buffer *png)
{
	json_set_integer(result, "width", picture->width);
	json_set_integer(result, "height", picture->height);
	json_set_integer(result, "bytes", (int64_t)png->length);
	json_set_string(result, "png_sha256", digest_bytes(png->data, png->length).text);
	json_set_string(result, "pixel_sha256", pixels.text);
}

static void describe_view(
    cJSON *result, const struct scene *scene, const struct window *target, struct view view)
{
	struct box on_screen = box_shift(view.shown, target->area.x, target->area.y);
	const struct window *cover = NULL;

	json_set(result, "region", box_json(view.shown));
	json_set_bool(result, "clipped", !box_equal(view.shown, view.wanted));
	cJSON *covers = json_set(result, "covered_by", json_array());

	for (int i = 0;
	     i < COVERS_LISTED && (cover = target_next_cover(scene, target, on_screen, cover)); i++)
		json_append(covers, window_json(cover));
}

static int capture(char **words)
{
	static const struct syntax syntax = { usage,
		TARGET_OPTIONS CAMERA_OPTIONS "region= output-fd=", 0 };
	struct arguments arguments = options_parse(&syntax, words);
	struct selection selection = target_selection(&arguments, "main");
	const char *given = option_value(&arguments, "--region", NULL);
	struct box region = given ? require_box("--region", given) : (struct box){ 0 };
	int64_t limit = connection_timeout(&arguments, X_TIMEOUT_MS);
	struct scene scene = { 0 };
	struct camera camera = camera_make(&arguments, &scene, &selection);
	cJSON *parameters = json_object();

	/* First, so that a place where we cannot write is refused before the capture. */
	drop_capabilities();
	struct output output = open_output(&arguments);

	if (output.descriptor < 0)
		die_system("cannot write %s", arguments.operands.items[0]);
	json_set(parameters, "region", given ? box_json(region) : json_text(NULL));
	json_set(parameters, "redact", json_copy(camera.redact));
	attended_request("screenshot", parameters, limit);
	scene.connection = connection_open(limit);
	struct shot shot = camera_shoot(&camera, target_require, region, true);

	watchdog_stop();
	struct buffer png = png_encode(&shot.picture);
	cJSON *result = window_json(shot.target);

	if (!write_all(output.descriptor, png.data, png.length) ||
	    (output.path && (close(output.descriptor) < 0 || rename(temporary, output.path) < 0)))
		die_system("cannot write the picture");
	temporary = NULL;
	if (output.path)
		json_set_string(result, "path", output.path);
	describe(result, &shot.picture, shot.digest, &png);
	describe_view(result, &scene, shot.target, shot.view);
	json_set(result, "redactions", shot.redactions);
	json_write(output.descriptor == STDOUT_FILENO ? STDERR_FILENO : STDOUT_FILENO, result);
	return EXIT_DONE;
}

static int digest(char **words)
{
	static const struct syntax syntax = { "xshot digest FILE", "", 0 };
	struct arguments arguments = options_parse(&syntax, words);

	options_expect(&arguments, 1, 1);
	const char *path = arguments.operands.items[0];
	struct buffer png = read_input(path, PNG_FILE_LIMIT, path);

	drop_capabilities();
	struct picture picture = png_decode(&png, path);
	cJSON *result = json_object();

	json_set_string(result, "path", path);
	describe(result, &picture, picture_digest(&picture), &png);
	json_print(result);
	return EXIT_DONE;
}

int main(int argc, char **argv)
{
	const char *verb = argc > 1 ? argv[1] : NULL;

	if (text_equal(verb, "capture"))
		return capture(argv + 2);
	if (text_equal(verb, "digest"))
		return digest(argv + 2);
	options_refuse_verb(verb, WORDS("capture", "digest"), usage);
}
