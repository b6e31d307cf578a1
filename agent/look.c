/* Pictures for a model: taking them, scaling them, and knowing them again. */
#include "agent/screen.h"

#include <stdio.h>
#include <unistd.h>

#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/session-folder.h"

/* The edges go outwards, so that all that the model marked is in it. */
static const char *native_region(
    const struct view *view, const cJSON *region, struct answer *answer)
{
	int64_t edges[4];
	int count = 0;

	json_each (edge, cJSON_IsArray(region) && cJSON_GetArraySize(region) == 4 ? region : NULL)
		if (cJSON_IsNumber(edge) && edge->valuedouble >= 0 &&
		    edge->valuedouble <= (count % 2 ? view->shown.height : view->shown.width))
			edges[count++] = (int64_t)edge->valuedouble;
	if (count < 4 || edges[0] >= edges[2] || edges[1] >= edges[3]) {
		answer_refuse(answer, "bad-action",
		    format("\"region\" must be [left, top, right, bottom], within %dx%d",
			view->shown.width, view->shown.height));
		return NULL;
	}
	for (int i = 0; i < 4; i++) {
		int native = i % 2 ? view->native.height : view->native.width,
		    shown = i % 2 ? view->shown.height : view->shown.width;

		edges[i] = (edges[i] * native + (i < 2 ? 0 : shown - 1)) / shown;
	}
	return format("%d,%d,%d,%d", (int)edges[0], (int)edges[1], (int)(edges[2] - edges[0]),
	    (int)(edges[3] - edges[1]));
}

static bool shrink(
    const struct screen *screen, struct called shot, struct size size, struct answer *answer)
{
	struct called scaled = call(LIBEXEC_FOLDER "/xshot-files",
	    WORDS("scale", format("%dx%d", size.width, size.height), "-", "-"), &shot.bytes, true);
	cJSON *parameters = json_object();

	release(shot.bytes.data);
	if (!scaled.ok)
		return answer_take(scaled, answer);
	json_set_string(parameters, "native_pixel_sha256", json_string(shot.said, "pixel_sha256"));
	json_merge(parameters, scaled.said, WORDS("width", "height", "png_sha256", "pixel_sha256"));
	answer->png = scaled.bytes;
	return screen_log_view(screen, "agent-picture", parameters, answer);
}

/* Returns its number. */
static int remember(struct screen *screen, const cJSON *shot)
{
	struct shown_picture *picture = &screen->pictures[++screen->picture_count % PICTURES_KEPT];
	const char *path = json_string(shot, "path");

	snprintf(picture->file, sizeof(picture->file), "%s", path ? path_name(path) : "");
	snprintf(picture->pixels.text, sizeof(picture->pixels.text), "%s",
	    json_string(shot, "pixel_sha256"));
	return screen->picture_count;
}

bool screen_expect(struct screen *screen, int number, struct answer *answer)
{
	if (number > screen->picture_count || number <= screen->picture_count - PICTURES_KEPT)
		return answer_refuse(answer, "bad-action",
		    format(
			"\"picture\" must be the number of one of this session's last %d pictures",
			PICTURES_KEPT));
	const struct shown_picture *picture = &screen->pictures[number % PICTURES_KEPT];
	const char *path = format("%s/" SESSION_SCREENSHOTS "/%s", screen->folder, picture->file);

	/* Only with the file can a blinking cursor be told from a change, but it may have expired.
	 */
	screen->frame = *picture->file && access(path, R_OK) == 0 ? path : picture->pixels.text;
	return true;
}

bool screen_look(struct screen *screen, const cJSON *region, struct answer *answer)
{
	const char *box = region ? native_region(&screen->view, region, answer) : NULL;

	if (region && (!box || !screen_has_kept_size(screen, answer)))
		return false;
	/* A program that has just started may not have drawn yet. */
	if (!screen->settled)
		screen_run(screen, "wait",
		    WORDS("--root", "--stable-for",
			option_value(screen->arguments, "--settle-for", "0.2"), "--timeout",
			option_value(screen->arguments, "--settle-timeout", SETTLE_SECONDS)),
		    NULL, &(struct answer){ 0 });
	screen->settled = true;
	struct list words = { 0 };

	LIST_ADD(&words, "screenshot", "--session", screen->session, "--root", "--stdout",
	    "--label", region ? "zoom" : "agent");
	list_add_option(&words, "--region", box);
	struct called shot = call("xwitness", words.items, NULL, true);

	if (!shot.ok &&
	    (text_equal(json_string(shot.said, "error"), "taken-over") ||
		screen_run(screen, "windows", WORDS("--root"), NULL, &(struct answer){ 0 })))
		return answer_take(shot, answer);
	if (!shot.ok)
		return answer_refuse(
		    answer, "not-running", "the program has ended, or its display does not answer");
	struct size native = size_in(shot.said);

	if (!region) {
		screen_set_size(screen, native);
		answer->picture = remember(screen, shot.said);
	}
	struct size size = region ? size_within(native, screen->view.shown) : screen->view.shown;

	if (size.width != native.width || size.height != native.height)
		return shrink(screen, shot, size, answer);
	answer->png = shot.bytes;
	return true;
}
