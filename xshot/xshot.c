/* xshot: capture a window, a region or a screen as PNG; compare PNGs; give their digests. */
#include <inttypes.h>
#include <unistd.h>

#include "lib/attended.h"
#include "lib/clock.h"
#include "lib/confine.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/number.h"
#include "lib/text.h"
#include "xinput/connection.h"
#include "xshot/camera.h"
#include "xshot/compare.h"
#include "xshot/output.h"

enum { COVERS_LISTED = 50 };

static const char usage[] =
    "xshot capture [--region X,Y,W,H] [--redact X,Y,W,H]... [TARGET] FILE | - | --output-fd N\n"
    "       xshot compare [--tolerance N] [--ignore X,Y,W,H]... [--output FILE] BEFORE AFTER\n"
    "       xshot scale WxH FILE OUTPUT | pixels FILE OUTPUT\n"
    "       xshot digest FILE\n" TARGET_USAGE;

/* The operand that follows count others, or --output-fd. */
static struct output open_last(const struct arguments *arguments, size_t count)
{
	int descriptor = option_descriptor(arguments, "--output-fd", false);

	options_expect(arguments, count + (descriptor < 0), count + (descriptor < 0));
	return descriptor < 0 ? output_open(arguments->operands.items[count]) :
				(struct output){ .descriptor = descriptor };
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
	struct output output = open_last(&arguments, 0);

	connection_prepare(&output.needs);
	json_set(parameters, "region", given ? box_json(region) : json_text(NULL));
	json_set(parameters, "redact", json_copy(camera.redact));
	attended_request("screenshot", parameters, limit);
	scene.connection = connection_open(limit);
	struct shot shot = camera_shoot(&camera, target_require, region, true);

	watchdog_stop();
	struct buffer png = png_encode(&shot.picture);
	cJSON *result = window_json(shot.target);

	output_finish(output, &png, result);
	describe(result, &shot.picture, shot.digest, &png);
	describe_view(result, &scene, shot.target, shot.view);
	json_set(result, "redactions", shot.redactions);
	json_write(output.descriptor == STDOUT_FILENO ? STDERR_FILENO : STDOUT_FILENO, result);
	return EXIT_DONE;
}

static int compare(char **words)
{
	static const struct syntax syntax = {
		"xshot compare [--tolerance N] [--ignore X,Y,W,H]... [--output FILE] BEFORE AFTER",
		"tolerance= ignore= output=", 0
	};
	struct arguments arguments = options_parse(&syntax, words);
	const char *const *names = arguments.operands.items,
			  *path = option_value(&arguments, "--output", NULL);
	int tolerance =
	    require_int("--tolerance", option_value(&arguments, "--tolerance", "0"), 0, 254);
	cJSON *result = json_object();
	struct boxes ignored = option_boxes(&arguments, "--ignore", result);
	struct buffer files[2];
	struct picture pictures[2];

	options_expect(&arguments, 2, 2);
	for (size_t i = 0; i < LENGTH(files); i++)
		files[i] = read_input(names[i], PNG_FILE_LIMIT, names[i]);
	struct output output = path ? output_open(path) : (struct output){ .descriptor = -1 };

	confine(&output.needs);
	for (size_t i = 0; i < LENGTH(files); i++) {
		pictures[i] = png_decode(&files[i], names[i]);
		picture_blank_all(&pictures[i], ignored);
	}
	struct comparison comparison = pictures_compare(&pictures[0], &pictures[1], tolerance);
	bool same_size = box_equal(picture_box(&pictures[0]), picture_box(&pictures[1]));

	json_set_bool(result, "same", comparison.count == 0);
	json_set_bool(result, "same_size", same_size);
	json_set_integer(result, "changed_pixels", comparison.count);
	json_set(result, "changed", box_json_or_null(comparison.box));
	if (path) {
		struct buffer png = png_encode(&comparison.marked);

		output_finish(output, &png, result);
	}
	if (comparison.count) {
		die_add_details(json_compact(result));
		die(EXIT_REFUSED, "pictures-differ", "%" PRId64 " pixels differ, within %s%s",
		    comparison.count, box_wording(comparison.box),
		    same_size ? "" : "; so do the sizes");
	}
	json_write(output.descriptor == STDOUT_FILENO ? STDERR_FILENO : STDOUT_FILENO, result);
	return EXIT_DONE;
}

static int convert(char **words, bool scaling)
{
	static const struct syntax syntax = { "xshot scale WxH FILE OUTPUT | pixels FILE OUTPUT",
		"output-fd=", 0 };
	struct arguments arguments = options_parse(&syntax, words);
	struct output output = open_last(&arguments, 1 + scaling);
	const char *path = arguments.operands.items[scaling];
	cJSON *result = json_object();
	int size[2];

	if (scaling &&
	    (!parse_integers(arguments.operands.items[0], 'x', 2, size) || size[0] < 1 ||
		size[1] < 1))
		die_usage("the size must be WIDTHxHEIGHT, not \"%s\"", arguments.operands.items[0]);
	struct buffer file = read_input(path, PNG_FILE_LIMIT, path);

	confine(&output.needs);
	struct picture picture = png_decode(&file, path);

	if (scaling)
		picture = picture_scale(&picture, size[0], size[1]);
	file = scaling ? png_encode(&picture) : ppm_encode(&picture);
	output_finish(output, &file, result);
	if (scaling)
		describe(result, &picture, picture_digest(&picture), &file);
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

	confine(&(struct confinement){ 0 });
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
	if (text_equal(verb, "compare"))
		return compare(argv + 2);
	if (text_is_among(verb, WORDS("scale", "pixels")))
		return convert(argv + 2, text_equal(verb, "scale"));
	if (text_equal(verb, "digest"))
		return digest(argv + 2);
	options_refuse_verb(verb, WORDS("capture", "compare", "scale", "pixels", "digest"), usage);
}
