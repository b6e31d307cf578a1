/* trace-reference: hand recordctl the picture that a wait expected, so that a report can show it.
 */
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/session/recorder.h"
#include "lib/x11/picture.h"

enum { LIMIT_MS = 10000 };

static const struct syntax syntax = { "trace-reference --output-fd N [--blank X,Y,W,H]... PNG",
	"output-fd= blank=", .command_at = 0 };

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	int output = option_descriptor(&arguments, "--output-fd", true);
	cJSON *parameters = json_object(), *result = json_object();
	struct boxes blanks = option_boxes(&arguments, "--blank", parameters);

	options_expect(&arguments, 1, 1);
	struct buffer file = read_input(arguments.operands.items[0], PNG_FILE_LIMIT, "the picture");

	confine(&(struct confinement){ 0 });
	recorder_request("reference", parameters, LIMIT_MS);
	recorder_await_turn();
	/* Encoded anew, so that only its pixels get into the record. */
	struct picture picture = png_decode(&file, arguments.operands.items[0]);

	picture_blank_all(&picture, blanks);
	struct buffer png = png_encode(&picture);

	if (!write_all(output, png.data, png.length))
		die_system("cannot write the picture");
	json_set_integer(result, "width", picture.width);
	json_set_integer(result, "height", picture.height);
	json_set_integer(result, "bytes", (int64_t)png.length);
	json_set_string(result, "pixel_sha256", picture_digest(&picture).text);
	json_set_string(result, "png_sha256", digest_bytes(png.data, png.length).text);
	json_print(result);
	return EXIT_DONE;
}
