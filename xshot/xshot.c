/* xshot: capture a window, a region or a screen as PNG. */
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/request.h"
#include "lib/session/recorder.h"
#include "lib/session/tool-launch.h"
#include "lib/x11/camera.h"
#include "lib/x11/connection.h"
#include "xshot/arrival.h"
#include "xshot/output.h"
#include "xshot/rehearsal.h"

enum { COVERS_LISTED = 50, REHEARSAL_MS = 1000 };

static const char usage[] =
    "xshot capture [OPTION...] FILE | - | --output-fd N\n"
    "       xshot compare [--tolerance N] [--ignore X,Y,W,H]... [--output FILE] BEFORE AFTER\n"
    "       xshot difference [--tolerance N] [--ignore X,Y,W,H]... BEFORE AFTER OUTPUT\n"
    "       xshot scale WxH FILE OUTPUT | crop X,Y,W,H FILE OUTPUT | pixels FILE OUTPUT\n"
    "       xshot animate [--frame-ms N] FILE... OUTPUT\n"
    "       xshot digest FILE";

static void describe_view(
    cJSON *result, const struct scene *scene, const struct window *target, struct view view)
{
	struct box on_screen = box_shift(view.shown, target->area.x, target->area.y);
	const struct window *cover = NULL;

	json_set(result, "region", box_json(view.shown));
	json_set_bool(result, "clipped", !box_equal(view.shown, view.wanted));
	int64_t others = 0;

	for (const struct window *other = scene->windows; other < scene->windows + scene->count;
	     other++)
		others += other != target && text_equal(other->kind, target->kind);
	json_set_integer(result, "others_of_kind", others);
	cJSON *covers = json_set(result, "covered_by", json_array());

	for (int i = 0;
	     i < COVERS_LISTED && (cover = target_next_cover(scene, target, on_screen, cover)); i++)
		json_append(covers, window_json(cover));
}

/* Returns whether it has left anything on its connection. */
static bool capture(const char *const *words, bool stays)
{
	struct arguments arguments = command_parse(VERB_SCREENSHOT, AS_TOOL, words);
	struct request request = capture_request(&arguments);
	struct box region = box_from_json(json_get(request.parameters, "region"));
	int64_t limit = connection_timeout(&arguments, X_TIMEOUT_MS);
	int64_t patience = connection_patience(&arguments);
	struct scene scene = { 0 };
	struct camera camera = camera_make(&arguments, &scene, &request.choice);

	/* First, so that a place where we cannot write is refused before the capture. */
	struct output output = open_last(&arguments, 0);

	output.needs.calls |= CALLS_THREAD;
	recorder_request(request.action, request.parameters, patience + limit);
	connection_prepare(&output.needs);
	scene.connection = connection_open(limit);
	struct shot shot = shoot_on_arrival(&camera, region, patience, limit, !rehearsal_is_kept());

	watchdog_stop();
	struct print print = rehearsal_print(&shot);
	cJSON *result = window_json(shot.target);

	output_finish(output, &print.png, result);
	describe_picture(result, &shot.picture, print.pixels, &print.png);
	describe_view(result, &scene, shot.target, shot.view);
	json_set(result, "redactions", shot.redactions);
	if (shot.unexamined)
		json_set(result, "unexamined", shot.unexamined);
	report_beside(output, result);
	/* Otherwise the recorder would wait while the kernel takes the frame back. */
	if (stays) {
		free(shot.picture.rgb);
		free(print.png.data);
	}
	return scene.watch;
}

static void rehearse_with(const char *const *words)
{
	struct arguments arguments = command_parse(VERB_SCREENSHOT, AS_TOOL, words);
	struct request request = capture_request(&arguments);
	struct scene scene = { .connection = connection_open(REHEARSAL_MS) };
	struct camera camera = camera_make(&arguments, &scene, &request.choice);

	rehearse(&camera);
	watchdog_stop();
}

/* Any words are those of a capture that is likely to come. */
static int stay(const char *const *words)
{
	resident_keep(TOOL_TURN);
	struct pollfd server = { connection_prepare_resident(CALLS_THREAD), POLLRDHUP, 0 };

	if (*words)
		rehearse_with(words);
	while (!capture(resident_next(&server, 1) + 2, true))
		resident_done(EXIT_DONE);
	return EXIT_DONE;
}

int main(int argc, char **argv)
{
	const char *verb = argc > 1 ? argv[1] : NULL;

	if (text_equal(verb, "capture")) {
		capture((const char *const *)argv + 2, false);
		return recorder_end();
	}
	if (text_equal(verb, "resident"))
		return stay((const char *const *)argv + 2);
	if (!text_is_among(verb, WORDS(FILE_VERBS)))
		options_refuse_verb(verb, WORDS("capture", FILE_VERBS), usage);
	/* So that a capture loads no decoder of PNG. It keeps our name, for its messages. */
	execv(path_installed(LIBEXEC_FOLDER "/xshot-files"), argv);
	die_system("cannot run xshot-files");
}
