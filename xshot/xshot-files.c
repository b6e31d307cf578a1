/* xshot-files: the verbs of xshot that need no display. */
#include <inttypes.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/session/recorder.h"
#include "xshot/animation.h"
#include "xshot/compare.h"
#include "xshot/output.h"

enum { COMPARE_MS = 60000, MOST_FRAMES = 2000 };

static void finish_png(struct output output, const struct picture *picture, cJSON *result)
{
	struct buffer png = png_encode(picture);

	output_finish(output, &png, result);
	describe_picture(result, picture, picture_digest(picture), &png);
}

/* With only_picture, a difference is no failure. */
static int compare_files(char **words, bool only_picture)
{
	static const struct syntax syntaxes[] = {
		{ "xshot compare [--tolerance N] [--ignore "
		  "X,Y,W,H]... [--output FILE] BEFORE AFTER",
		    "tolerance= ignore= output=", .command_at = 0 },
		{ "xshot difference [--tolerance N] [--ignore X,Y,W,H]... BEFORE AFTER OUTPUT",
		    "tolerance= ignore= output-fd=", .command_at = 0 }
	};
	struct arguments arguments = options_parse(&syntaxes[only_picture], words);
	const char *const *names = arguments.operands.items,
			  *path = option_value(&arguments, "--output", NULL);
	int tolerance =
	    require_int("--tolerance", option_value(&arguments, "--tolerance", "0"), 0, 254);
	cJSON *result = json_object();
	struct boxes ignored = option_boxes(&arguments, "--ignore", result);
	struct buffer files[2];
	struct picture pictures[2];

	options_expect(&arguments, 2, 2 + only_picture);
	for (size_t i = 0; i < LENGTH(files); i++)
		files[i] = read_input(names[i], PNG_FILE_LIMIT, names[i]);
	struct output output = only_picture ? open_last(&arguments, 2) :
	    path			    ? open_picture(path) :
					      (struct output){ .descriptor = -1 };

	confine(&output.needs);
	recorder_request("difference", result, COMPARE_MS);
	recorder_await_turn();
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
	if (output.descriptor >= 0)
		finish_png(output, &comparison.marked, result);
	if (!comparison.count || only_picture)
		return report_beside(output, result);
	die_add_details(json_compact(result));
	die(EXIT_REFUSED, "pictures-differ", "%" PRId64 " pixels differ, within %s%s",
	    comparison.count, box_wording(comparison.box), same_size ? "" : "; so do the sizes");
}

static int convert_file(char **words, const char *verb)
{
	static const struct syntax syntax = {
		"xshot scale WxH FILE OUTPUT | crop X,Y,W,H FILE OUTPUT | pixels FILE OUTPUT",
		"output-fd=", .command_at = 0
	};
	struct arguments arguments = options_parse(&syntax, words);
	bool scaling = text_equal(verb, "scale"), cropping = text_equal(verb, "crop");
	struct output output = open_last(&arguments, scaling || cropping ? 2 : 1);
	const char *how = arguments.operands.items[0],
		   *path = arguments.operands.items[scaling || cropping];
	struct box box = cropping ? require_box("the crop", how) : (struct box){ 0 };
	cJSON *result = json_object();
	int size[2];

	if (scaling && (!parse_integers(how, 'x', 2, size) || size[0] < 1 || size[1] < 1))
		die_usage("the size must be WIDTHxHEIGHT, not \"%s\"", how);
	struct buffer file = read_input(path, PNG_FILE_LIMIT, path);

	confine(&output.needs);
	struct picture picture = png_decode(&file, path);

	if (cropping && !box_equal(box, box_intersect(box, picture_box(&picture))))
		die_usage("the crop %s is not inside the picture, which is %dx%d", how,
		    picture.width, picture.height);
	if (scaling || cropping) {
		picture = scaling ? picture_scale(&picture, size[0], size[1]) :
				    picture_crop(&picture, box);
		finish_png(output, &picture, result);
	} else {
		file = ppm_encode(&picture);
		output_finish(output, &file, result);
	}
	return report_beside(output, result);
}

static int animate_files(char **words)
{
	static const struct syntax syntax = { "xshot animate [--frame-ms N] FILE... OUTPUT",
		"frame-ms=", .command_at = 0 };
	struct arguments arguments = options_parse(&syntax, words);
	int milliseconds = require_int(
	    "--frame-ms", option_value(&arguments, "--frame-ms", "1000"), 10, UINT16_MAX);
	cJSON *result = json_object();

	options_expect(&arguments, 2, SIZE_MAX);
	size_t count = arguments.operands.count - 1;
	const char *const *names = arguments.operands.items;
	struct buffer *files = allocate(count, sizeof(*files));

	if (count > MOST_FRAMES)
		die(EXIT_USAGE, "too-large", "an animation can have at most %d pictures",
		    MOST_FRAMES);
	for (size_t i = 0; i < count; i++)
		files[i] = read_input(names[i], PNG_FILE_LIMIT, names[i]);
	struct output output = open_last(&arguments, count);

	confine(&output.needs);
	struct buffer animation = animation_encode(files, names, count, milliseconds);

	output_finish(output, &animation, result);
	json_set_integer(result, "frames", (int64_t)count);
	json_set_integer(result, "bytes", (int64_t)animation.length);
	return report_beside(output, result);
}

static int digest_of_file(char **words)
{
	static const struct syntax syntax = { "xshot digest FILE", "", .command_at = 0 };
	struct arguments arguments = options_parse(&syntax, words);

	options_expect(&arguments, 1, 1);
	const char *path = arguments.operands.items[0];
	struct buffer png = read_input(path, PNG_FILE_LIMIT, path);

	confine(&(struct confinement){ 0 });
	struct picture picture = png_decode(&png, path);
	cJSON *result = json_object();

	json_set_string(result, "path", path);
	describe_picture(result, &picture, picture_digest(&picture), &png);
	json_print(result);
	return EXIT_DONE;
}

int main(int argc, char **argv)
{
	const char *verb = argc > 1 ? argv[1] : NULL;

	if (text_is_among(verb, WORDS("compare", "difference")))
		return compare_files(argv + 2, text_equal(verb, "difference"));
	if (text_is_among(verb, WORDS("scale", "crop", "pixels")))
		return convert_file(argv + 2, verb);
	if (text_equal(verb, "animate"))
		return animate_files(argv + 2);
	if (text_equal(verb, "digest"))
		return digest_of_file(argv + 2);
	options_refuse_verb(verb, WORDS(FILE_VERBS),
	    "xshot-files compare | difference | scale | crop | pixels | animate | digest ARG...");
}
