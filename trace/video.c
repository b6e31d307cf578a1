#include "trace/video.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

/* In pictures. Whatever happened is shown, however quick it was; long stillness is cut short. */
enum { CLICK_LENGTH = 3, LAST_LENGTH = 10, LONGEST_STILL = 30 };
enum { RING_INSIDE = 10, RING_OUTSIDE = 14, GAP_GREY = 0x30 };

static const char *const arrow[] = { "#", "##", "#.#", "#..#", "#...#", "#....#", "#.....#",
	"#......#", "#.......#", "#........#", "#.....#####", "#..#..#", "#.# #..#", "##  #..#",
	"#    #..#", "     #..#", "      ##" };

struct film {
	struct picture screen; /* without the pointer; it has no size until the first frame */
	int64_t shown_at, length;
	int x, y; /* of the pointer */
	bool points;
};

static void plot(const struct picture *picture, int x, int y, const uint8_t colour[3])
{
	if (box_contains(picture_box(picture), x, y))
		memcpy(picture_row(picture, y) + 3 * x, colour, 3);
}

static void draw_pointer(const struct picture *picture, int x, int y, bool clicking)
{
	static const uint8_t black[3], white[3] = { 255, 255, 255 }, red[3] = { 224, 16, 47 };

	for (int down = -RING_OUTSIDE; clicking && down <= RING_OUTSIDE; down++) {
		for (int right = -RING_OUTSIDE; right <= RING_OUTSIDE; right++) {
			int square = down * down + right * right;

			if (square >= RING_INSIDE * RING_INSIDE &&
			    square <= RING_OUTSIDE * RING_OUTSIDE)
				plot(picture, x + right, y + down, red);
		}
	}
	for (int row = 0; row < (int)LENGTH(arrow); row++)
		for (int column = 0; arrow[row][column]; column++)
			if (arrow[row][column] != ' ')
				plot(picture, x + column, y + row,
				    arrow[row][column] == '#' ? black : white);
}

static void expose(struct film *film, int64_t length, bool clicking)
{
	if (!film->screen.rgb || length <= 0)
		return;
	struct picture copy = picture_crop(&film->screen, picture_box(&film->screen));

	if (film->points)
		draw_pointer(&copy, film->x, film->y, clicking);
	struct buffer ppm = ppm_encode(&copy);

	for (film->length += length; length > 0; length--)
		if (!write_all(STDOUT_FILENO, ppm.data, ppm.length))
			die_system("cannot write the pictures");
	free(ppm.data);
	free(copy.rgb);
}

static void hold_until(struct film *film, int64_t time)
{
	expose(
	    film, MAX(1, MIN((time - film->shown_at) * VIDEO_RATE / 1000, LONGEST_STILL)), false);
	film->shown_at = MAX(film->shown_at, time);
}

/* The next outcome that moved the pointer, with the time at which it began as "at"; or NULL. */
static cJSON *next_gesture(FILE *log, int64_t began)
{
	cJSON *intent = NULL, *entry;

	while ((entry = trace_index_next(log)) && !json_get(json_get(entry, "result"), "pointer")) {
		bool is_intent = text_equal(json_string(entry, "phase"), "intent");

		cJSON_Delete(is_intent ? intent : entry);
		intent = is_intent ? entry : intent;
	}
	if (entry) {
		json_merge(entry, intent, WORDS("parameters"));
		json_set_integer(entry, "at", clock_of_utc(json_string(intent, "time")) - began);
	}
	cJSON_Delete(intent);
	return entry;
}

static void aim(struct film *film, const cJSON *gesture, const cJSON *point)
{
	struct box window = box_from_json(json_get(json_get(gesture, "target"), "geometry"));

	film->x = window.x + (int)MAX(MIN(json_integer(point, "x", 0), COORDINATE_LIMIT), 0);
	film->y = window.y + (int)MAX(MIN(json_integer(point, "y", 0), COORDINATE_LIMIT), 0);
}

/* A ring is drawn only on the frame that the click is known to have met. */
static void show_gesture(struct film *film, const cJSON *gesture, int screen)
{
	const char *action = json_string(gesture, "action");
	const cJSON *reached = json_get(json_get(gesture, "result"), "pointer");
	bool presses = text_is_among(action, WORDS("mouse-click", "mouse-drag", "mouse-down"));

	hold_until(film, json_integer(gesture, "at", 0));
	film->points =
	    json_integer(json_get(json_get(gesture, "target"), "geometry"), "screen", 0) == screen;
	aim(film, gesture,
	    text_equal(action, "mouse-drag") ? json_get(gesture, "parameters") : reached);
	expose(film, presses && json_integer(gesture, "frame", -1) >= 0 ? CLICK_LENGTH : 0, true);
	aim(film, gesture, reached);
}

static void take_frame(struct film *film, const struct playback *playback)
{
	const struct picture *picture = &playback->picture;

	if (!film->screen.rgb && playback->has_pixels)
		film->screen = picture_make(picture->width, picture->height);
	if (!film->screen.rgb)
		return;
	if (playback->has_pixels && box_equal(picture_box(picture), picture_box(&film->screen)))
		picture_paste(&film->screen, picture, 0, 0);
	else
		memset(film->screen.rgb, GAP_GREY,
		    picture_stride(&film->screen) * (size_t)film->screen.height);
}

int64_t video_write(struct playback *playback, FILE *log, int64_t began)
{
	struct film film = { .length = 0 };
	cJSON *gesture = next_gesture(log, began);

	for (bool more = true; more;) {
		more = playback_next(playback);
		while (gesture &&
		    (!more ||
			json_integer(gesture, "frame", json_integer(gesture, "at", 0)) <
			    playback->at)) {
			show_gesture(&film, gesture, playback->screen);
			cJSON_Delete(gesture);
			gesture = next_gesture(log, began);
		}
		if (more) {
			hold_until(&film, playback->at);
			take_frame(&film, playback);
		}
	}
	expose(&film, LAST_LENGTH, false);
	return film.length;
}
