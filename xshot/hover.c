#include "xshot/hover.h"

/* A picture is often of a button's label alone, and the pointer lights the button from its margin.
 */
enum { MARGIN = 48, SAMPLE = 128 };
/* A pattern of one colour has no shapes, so only a colour this near to it counts. */
enum { FLAT_DISTANCE = 64 };
/* The square of the correlation: light on dark then counts as much as dark on light. */
#define LIKENESS 0.8

static bool is_alike(const struct pattern *pattern, const struct picture *frame, int left, int top)
{
	size_t step = pattern->count / SAMPLE + 1;
	double count = 0, ours = 0, theirs = 0, our_squares = 0, their_squares = 0, products = 0;
	int distance = 0;

	for (size_t i = 0; i < pattern->count; i += step) {
		const struct probe *probe = &pattern->probes[i];
		const uint8_t *pixel = picture_row(frame, top + probe->y) + 3 * (left + probe->x);
		int our = pixel_brightness(probe->rgb), their = pixel_brightness(pixel);

		count++;
		ours += our;
		theirs += their;
		our_squares += our * our;
		their_squares += their * their;
		products += our * their;
		distance = MAX(distance, pixel_distance(probe->rgb, pixel));
	}
	double our_spread = count * our_squares - ours * ours,
	       their_spread = count * their_squares - theirs * theirs,
	       shared = count * products - ours * theirs;

	if (our_spread < 1)
		return their_spread < 1 && distance <= FLAT_DISTANCE;
	return shared * shared > LIKENESS * our_spread * their_spread;
}

bool pattern_is_shaded_at(const struct pattern *pattern, const struct picture *frame, int x, int y)
{
	int right = MIN(x + MARGIN, frame->width - pattern->width),
	    bottom = MIN(y + MARGIN, frame->height - pattern->height);

	for (int top = MAX(0, y - MARGIN - pattern->height); top <= bottom; top++)
		for (int left = MAX(0, x - MARGIN - pattern->width); left <= right; left++)
			if (is_alike(pattern, frame, left, top))
				return true;
	return false;
}
