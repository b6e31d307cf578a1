/* trace-frames: rebuild the frames of a trace, as digests, as one picture, or as a video's. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/output-file.h"
#include "lib/base/text.h"
#include "lib/command/evidence.h"
#include "lib/session/session-folder.h"
#include "trace/video.h"

static const struct syntax syntax = { "trace-frames [--generation N] [--screen-number N] list DIR "
				      "| picture DIR FRAME PNG | video DIR",
	"generation= screen-number=", .command_at = 0, .words = WORDS("list", "picture", "video") };

static void list_frames(struct playback *playback, cJSON *result)
{
	cJSON *frames = json_set(result, "frames", json_array());

	while (playback_next(playback)) {
		cJSON *frame = json_append(frames, json_object());

		json_set_integer(frame, "at", playback->at);
		json_set_string(frame, "pixel_sha256",
		    playback->has_pixels ? picture_digest(&playback->picture).text : NULL);
	}
}

static void write_picture(
    struct playback *playback, int64_t at, struct output output, cJSON *result)
{
	while (playback->at != at || !playback->has_pixels)
		if (!playback_next(playback))
			die(EXIT_REFUSED, "no-trace",
			    "the trace has no pixels of frame %" PRId64 " for that screen", at);
	struct buffer png = png_encode(&playback->picture);

	json_set_string(result, "pixel_sha256", picture_digest(&playback->picture).text);
	output_finish(output, &png, result);
}

static void write_video(struct playback *playback, cJSON *result)
{
	const char *name = generation_name(playback->generation);
	const cJSON *record =
	    json_read_file(playback->folder, format(SESSION_RUNS "/%s.json", name));
	FILE *log =
	    fdopen(open_regular(playback->folder, format(SESSION_ACTIONS "/%s.jsonl", name)), "r");
	int64_t length =
	    video_write(playback, log, clock_of_utc(json_string(record, "started_at")));

	if (!length)
		die(EXIT_REFUSED, "no-trace",
		    "the trace has no frames of screen %d: they were never kept, have expired, or "
		    "were left out of the export",
		    playback->screen);
	json_set_integer(result, "frames", length);
	json_set_integer(result, "duration_ms", 1000 * length / VIDEO_RATE);
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *const *operands = arguments.operands.items;
	struct output output = { .descriptor = -1 };
	cJSON *result = json_object();

	if (!operands || !text_is_among(operands[0], syntax.words))
		options_refuse_verb(operands ? operands[0] : NULL, syntax.words, syntax.usage);
	bool pictures = text_equal(operands[0], "picture"),
	     films = text_equal(operands[0], "video");

	options_expect(&arguments, pictures ? 4 : 2, pictures ? 4 : 2);
	const char *path = evidence_payload(operands[1]),
		   *chosen = option_value(&arguments, "--generation", NULL);
	int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (folder < 0)
		die(EXIT_REFUSED, "no-session", "%s is not a session or a bag", operands[1]);
	if (pictures)
		output = output_open(operands[3]);
	if (films)
		die_without_json();
	confine(&(struct confinement){ output.needs.calls | CALLS_READ,
	    .folder = output.needs.folder, .readable = WORDS(path) });
	struct playback playback = playback_open(folder,
	    chosen ? require_integer("--generation", chosen, 1, INT_MAX) :
		     json_integer(json_read_file(folder, SESSION_RECORD), "generation", 1),
	    require_int(
		"--screen-number", option_value(&arguments, "--screen-number", "0"), 0, 255));

	if (pictures)
		write_picture(
		    &playback, require_integer("FRAME", operands[2], 0, INT64_MAX), output, result);
	else
		(films ? write_video : list_frames)(&playback, result);
	if (films || output.descriptor == STDOUT_FILENO)
		json_write(report_descriptor() >= 0 ? report_descriptor() : STDERR_FILENO, result);
	else
		json_print(result);
	return EXIT_DONE;
}
