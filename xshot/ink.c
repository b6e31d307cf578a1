/*
 * A surface is a wide patch of one colour, or of a gentle gradient. What is left falls into marks:
 * groups of touching pixels, which are letters, icons or frames. Each mark is measured against the
 * surface that it lies on.
 */
#include "xshot/ink.h"

#include <string.h>

enum {
	/* By how much neighbours on one surface may differ. */
	FLAT = 6,
	/* A surface has a row this wide, which no stroke of ordinary type has. */
	SURFACE_WIDTH = 28,
	TALLEST_MARK = 64,
	SHORTEST_FRAME = 16,
	/* A mark that stands out less is a shadow or a seam. */
	LEAST_CONTRAST = 40,
};

/* What a pixel is part of. Each surface has a number of its own. */
enum { UNKNOWN, MARK, FIRST_SURFACE };

struct page {
	const struct picture *picture;
	int *kinds;
	/* The pixels of the patch or the mark that is being gathered. */
	int *members;
	size_t count;
};

static const uint8_t *colour_at(const struct page *page, int at)
{
	return page->picture->rgb + 3 * (size_t)at;
}

static void enlist(struct page *page, int at, int kind)
{
	page->kinds[at] = kind;
	page->members[page->count++] = at;
}

/* Gathers all that is unknown and joined to start; for a surface, only by like colours. */
static struct box gather(struct page *page, int start, int kind)
{
	static const int steps[][2] = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } };
	int width = page->picture->width, height = page->picture->height;
	int left = width, right = 0, top = height, bottom = 0;

	page->count = 0;
	enlist(page, start, kind);
	for (size_t i = 0; i < page->count; i++) {
		int at = page->members[i], x = at % width, y = at / width;

		left = MIN(left, x), right = MAX(right, x), top = MIN(top, y),
		bottom = MAX(bottom, y);
		for (size_t j = 0; j < LENGTH(steps); j++) {
			int next_x = x + steps[j][0], next_y = y + steps[j][1];
			int next = next_y * width + next_x;

			if (next_x >= 0 && next_x < width && next_y >= 0 && next_y < height &&
			    page->kinds[next] == UNKNOWN &&
			    (kind == MARK ||
				pixel_distance(colour_at(page, at), colour_at(page, next)) <= FLAT))
				enlist(page, next, kind);
		}
	}
	return (struct box){ left, top, right - left + 1, bottom - top + 1 };
}

static void find_surfaces(struct page *page)
{
	int width = page->picture->width;

	for (int at = 0, run = 0, surface = FIRST_SURFACE; at < width * page->picture->height;
	     at++) {
		bool goes_on = at % width &&
		    pixel_distance(colour_at(page, at), colour_at(page, at - 1)) <= FLAT;

		run = goes_on ? run + 1 : 1;
		if (run >= MIN(SURFACE_WIDTH, width) && page->kinds[at] == UNKNOWN)
			gather(page, at, surface++);
	}
}

/* The colour that most of the surface to the left and right of the mark has. NULL if none is. */
static const uint8_t *find_ground(const struct page *page)
{
	const uint8_t *leader = NULL;
	int width = page->picture->width, lead = 0;

	for (size_t i = 0; i < 2 * page->count; i++) {
		int at = page->members[i / 2], x = at % width + (i % 2 ? 1 : -1);
		int beside = at - at % width + x;

		if (x < 0 || x >= width || page->kinds[beside] < FIRST_SURFACE)
			continue;
		if (!lead)
			leader = colour_at(page, beside);
		lead += pixel_distance(leader, colour_at(page, beside)) <= 2 * FLAT ? 1 : -1;
	}
	return leader;
}

/* By brightness, in which the coloured fringes of letters do not show. */
static int contrast(const uint8_t *colour, const uint8_t *ground)
{
	return abs(pixel_brightness(colour) - pixel_brightness(ground));
}

static void print_mark(const struct page *page, const struct picture *print)
{
	const uint8_t *ground = find_ground(page);
	int most = 0;

	for (size_t i = 0; ground && i < page->count; i++)
		most = MAX(most, contrast(colour_at(page, page->members[i]), ground));
	for (size_t i = 0; most >= LEAST_CONTRAST && i < page->count; i++)
		memset(print->rgb + 3 * (size_t)page->members[i],
		    255 - 255 * contrast(colour_at(page, page->members[i]), ground) / most, 3);
}

/* The side of a frame, or a text cursor: taller for its width than any letter. */
static bool is_upright_line(struct box box)
{
	return box.width <= 2 && box.height >= SHORTEST_FRAME;
}

/* A letter has one surface on both sides. The rounded side of a button lies between two. */
static bool is_side_of_frame(const struct page *page, struct box box)
{
	const int *row = page->kinds + (box.y + box.height / 2) * page->picture->width;

	if (box.height < SHORTEST_FRAME || box.width > box.height / 2 || box.x == 0 ||
	    box.x + box.width == page->picture->width)
		return false;
	int left = row[box.x - 1], right = row[box.x + box.width];

	return left >= FIRST_SURFACE && right >= FIRST_SURFACE && left != right;
}

struct picture ink_extract(const struct picture *picture)
{
	size_t total = (size_t)picture->width * (size_t)picture->height;
	struct page page = { picture, allocate(total, sizeof(int)), allocate(total, sizeof(int)),
		0 };
	struct picture print = picture_make(picture->width, picture->height);

	memset(print.rgb, 255, 3 * total);
	find_surfaces(&page);
	for (int at = 0; at < (int)total; at++) {
		if (page.kinds[at] != UNKNOWN)
			continue;
		struct box box = gather(&page, at, MARK);

		if (box.height <= TALLEST_MARK && !is_upright_line(box) &&
		    !is_side_of_frame(&page, box))
			print_mark(&page, &print);
	}
	free(page.kinds);
	free(page.members);
	return print;
}
