#include "trace/playback.h"

#include <inttypes.h>

#include "lib/base/die.h"

struct playback playback_open(int folder, int64_t generation, int screen)
{
	struct playback playback = { folder, screen, generation,
		.index = trace_index_open(folder, generation) };

	if (!playback.index)
		die(EXIT_REFUSED, "no-trace",
		    "generation %" PRId64
		    " has no trace; play makes one, and so does start --trace",
		    generation);
	return playback;
}

static noreturn void refuse_damage(const struct playback *playback)
{
	die(EXIT_REFUSED, "damaged-record", "%s is missing or was changed; see xwitness verify",
	    trace_reel_name(playback->generation, json_integer(playback->line, "reel", 0)));
}

static void apply_patch(struct playback *playback, const cJSON *patch, bool whole)
{
	struct buffer png = { playback->bytes.data + playback->offset,
		(size_t)json_integer(patch, "bytes", 0), 0 };

	playback->offset += png.length;
	if (json_integer(patch, "screen", -1) != playback->screen)
		return;
	struct picture part = png_decode(&png, "a patch of the trace");
	struct box place = box_from_json(patch);

	if (whole) {
		free(playback->picture.rgb);
		playback->picture = part;
		playback->has_pixels = true;
		return;
	}
	if (place.width != part.width || place.height != part.height ||
	    !box_equal(box_intersect(place, picture_box(&playback->picture)), place))
		refuse_damage(playback);
	picture_paste(&playback->picture, &part, place.x, place.y);
	free(part.rgb);
}

/* False unless the line has frames that can be rebuilt. */
static bool load_batch(struct playback *playback)
{
	const cJSON *line = playback->line;
	enum batch_state state =
	    trace_read_batch(playback->folder, playback->generation, line, &playback->bytes);

	if (state == BATCH_CHANGED || (state == BATCH_MISSING && !json_string(line, "expires_at")))
		refuse_damage(playback);
	playback->offset = 0;
	playback->frame = state == BATCH_INTACT ? json_first(json_get(line, "frames")) : NULL;
	return state == BATCH_INTACT;
}

bool playback_next(struct playback *playback)
{
	while (!playback->frame) {
		cJSON_Delete(playback->line);
		if (!(playback->line = trace_index_next(playback->index)))
			return false;
		if (trace_line_is(playback->line, "gap") ||
		    (trace_line_is(playback->line, "frames") && !load_batch(playback))) {
			playback->at = json_integer(playback->line, "at", 0);
			playback->has_pixels = false;
			return true;
		}
	}
	json_each (patch, json_get(playback->frame, "patches"))
		apply_patch(playback, patch, json_true(playback->frame, "whole"));
	playback->at = json_integer(playback->frame, "at", 0);
	playback->frame = playback->frame->next;
	return true;
}
