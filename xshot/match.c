#include "xshot/match.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { SAMPLE = 48 };

static size_t common_divisor(size_t left, size_t right)
{
	return right ? common_divisor(right, left % right) : left;
}

static struct box find_solid(const struct picture *picture, const bool *opaque)
{
	struct box longest = { 0 };

	if (!memchr(opaque, false, (size_t)picture->width * (size_t)picture->height))
		return picture_box(picture);
	for (int y = 0; y < picture->height; y++) {
		for (int x = 0, run = 0; x < picture->width; x++) {
			run = *opaque++ ? run + 1 : 0;
			if (run > longest.width)
				longest = (struct box){ x - run + 1, y, run, 1 };
		}
	}
	return longest;
}

struct pattern pattern_make(const struct picture *picture, const bool *opaque)
{
	size_t width = (size_t)picture->width, total = width * (size_t)picture->height;
	struct pattern pattern = { picture->width, picture->height,
		allocate(total, sizeof(struct probe)), 0, find_solid(picture, opaque) };
	/* A step near the golden section visits every pixel once, each far from the last. */
	size_t step = total * 5 / 8 + 1;

	while (common_divisor(step, total) != 1)
		step++;
	/* Edges first: a screen is mostly flat, and so is the margin of most references. */
	for (int edges = 1; edges >= 0; edges--) {
		for (size_t i = 0, at = 0; i < total; i++, at = (at + step) % total) {
			const uint8_t *rgb = picture->rgb + 3 * at;

			if (opaque[at] && (at % width && memcmp(rgb, rgb - 3, 3) != 0) == edges)
				pattern.probes[pattern.count++] =
				    (struct probe){ (uint16_t)(at % width), (uint16_t)(at / width),
					    { rgb[0], rgb[1], rgb[2] } };
		}
	}
	return pattern;
}

static int distance_at(const struct probe *probe, const uint8_t *corner, size_t stride)
{
	return pixel_distance(probe->rgb, corner + probe->y * stride + 3 * (size_t)probe->x);
}

/* The pixel that rules a place out is likely to rule out the next, so it moves to the front. */
static bool matches_at(
    const struct pattern *pattern, const uint8_t *corner, size_t stride, int tolerance)
{
	for (size_t i = 0; i < pattern->count; i++) {
		struct probe probe = pattern->probes[i];

		if (distance_at(&probe, corner, stride) <= tolerance)
			continue;
		if (i > 0) {
			pattern->probes[i] = pattern->probes[i / 2];
			pattern->probes[i / 2] = pattern->probes[0];
			pattern->probes[0] = probe;
		}
		return false;
	}
	return true;
}

/* The next column, up to end, that the foremost probe does not rule out. Nearly all the time goes
 * here. */
static int next_candidate(
    const struct pattern *pattern, const uint8_t *row, size_t stride, int x, int end, int tolerance)
{
	const struct probe *probe = pattern->probes;
	const uint8_t *pixel = row + probe->y * stride + 3 * (size_t)(probe->x + x);
	const unsigned int span = 2 * (unsigned int)tolerance;
	const int red = probe->rgb[0] - tolerance, green = probe->rgb[1] - tolerance,
		  blue = probe->rgb[2] - tolerance;

	/* One branch for the three, since each alone is hard to foresee. */
	for (; x < end; x++, pixel += 3)
		if (((unsigned int)(pixel[0] - red) <= span) +
			((unsigned int)(pixel[1] - green) <= span) +
			((unsigned int)(pixel[2] - blue) <= span) ==
		    3)
			break;
	return x;
}

/* Where the first of the boxes that meet place ends; 0 if none does. */
static int end_of_obstacle(struct boxes boxes, struct box place)
{
	for (size_t i = 0; i < boxes.count; i++)
		if (!box_is_empty(box_intersect(boxes.items[i], place)))
			return boxes.items[i].x + boxes.items[i].width;
	return 0;
}

struct boxes pattern_find(const struct pattern *pattern, const struct picture *frame, int tolerance,
    struct boxes excluded, size_t most)
{
	size_t stride = picture_stride(frame);
	struct boxes found = { 0 };

	for (int y = 0; y + pattern->height <= frame->height && found.count < most; y++) {
		const uint8_t *row = picture_row(frame, y);

		for (int x = 0; x + pattern->width <= frame->width && found.count < most; x++) {
			if (pattern->count)
				x = next_candidate(pattern, row, stride, x,
				    frame->width - pattern->width, tolerance);
			if (!matches_at(pattern, row + 3 * x, stride, tolerance))
				continue;
			struct box place = { x, y, pattern->width, pattern->height };
			int end =
			    MAX(end_of_obstacle(found, place), end_of_obstacle(excluded, place));

			if (end)
				x = end - 1;
			else
				boxes_add(&found, place);
		}
	}
	return found;
}

struct near_miss pattern_nearest(
    const struct pattern *pattern, const struct picture *frame, int tolerance)
{
	size_t stride = picture_stride(frame), sample = MIN(pattern->count, SAMPLE);
	struct near_miss miss = { 0 };
	int best = INT_MAX;

	for (int y = 0; y + pattern->height <= frame->height; y++) {
		const uint8_t *row = picture_row(frame, y);

		for (int x = 0; x + pattern->width <= frame->width; x++) {
			int sum = 0;

			for (size_t i = 0; i < sample && sum < best; i++)
				sum += distance_at(&pattern->probes[i], row + 3 * x, stride);
			if (sum < best)
				miss.box = (struct box){ x, y, pattern->width, pattern->height };
			best = MIN(best, sum);
		}
	}
	for (size_t i = 0; i < pattern->count && !box_is_empty(miss.box); i++) {
		int distance = distance_at(
		    &pattern->probes[i], picture_row(frame, miss.box.y) + 3 * miss.box.x, stride);

		miss.differing += distance > tolerance;
		miss.distance = MAX(miss.distance, distance);
	}
	return miss;
}
