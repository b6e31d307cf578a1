#include "lib/x11/stillness.h"

#include <stdlib.h>

enum { CURSOR_WIDTH = 32, CURSOR_HEIGHT = 64, LINE_WIDTH = 2, LINE_HEIGHT = 8 };

bool is_cursor_sized(struct box box)
{
	return !box_is_empty(box) && box.width <= CURSOR_WIDTH && box.height <= CURSOR_HEIGHT;
}

bool is_cursor_line(struct box box)
{
	return is_cursor_sized(box) && box.width <= LINE_WIDTH && box.height >= LINE_HEIGHT;
}

struct stillness stillness_make(struct picture frame, struct boxes ignored)
{
	picture_blank_all(&frame, ignored);
	return (struct stillness){ .frame = frame, .ignored = ignored };
}

static void forget(struct blinker *blinker)
{
	free(blinker->other.rgb);
	*blinker = (struct blinker){ 0 };
}

void stillness_free(struct stillness *stillness)
{
	for (size_t i = 0; i < BLINKER_LIMIT; i++)
		forget(&stillness->blinkers[i]);
	free(stillness->frame.rgb);
	free(stillness->ignored.items);
	*stillness = (struct stillness){ 0 };
}

struct box stillness_widen(const struct stillness *stillness, struct box box)
{
	for (size_t i = 0; i < BLINKER_LIMIT; i++)
		if (!box_is_empty(box_intersect(box, stillness->blinkers[i].box)))
			box = box_union(box, stillness->blinkers[i].box);
	return box;
}

/* If part, which is at box, shows the blinker in its other state, puts that state in the frame. */
static void follow_blink(const struct picture *frame, struct blinker *blinker,
    const struct picture *part, struct box box)
{
	struct box at = blinker->box;

	if (box_is_empty(at) || !box_equal(box_intersect(at, box), at))
		return;
	struct picture was = picture_crop(frame, at);
	struct picture is = picture_crop(part, box_shift(at, -box.x, -box.y));
	bool fades = is_cursor_line(at) && picture_difference(&was, &is).height == at.height;

	if (fades || box_is_empty(picture_difference(&blinker->other, &is))) {
		picture_paste(frame, &is, at.x, at.y);
		picture_paste(&blinker->other, &was, 0, 0);
		blinker->confirmed = true;
	}
	free(was.rgb);
	free(is.rgb);
}

/* Called while the frame still holds what was there. */
static void note_change(struct stillness *stillness, struct box change)
{
	for (size_t i = 0; i < BLINKER_LIMIT; i++)
		if (!box_is_empty(box_intersect(change, stillness->blinkers[i].box)))
			forget(&stillness->blinkers[i]);
	if (!is_cursor_sized(change))
		return;
	struct blinker *blinker = &stillness->blinkers[stillness->next++ % BLINKER_LIMIT];

	forget(blinker);
	*blinker = (struct blinker){ change, picture_crop(&stillness->frame, change), false };
}

struct box stillness_update(struct stillness *stillness, const struct picture *part, int x, int y)
{
	struct box box = box_shift(picture_box(part), x, y);

	for (size_t i = 0; i < stillness->ignored.count; i++)
		picture_blank(part, box_shift(stillness->ignored.items[i], -x, -y));
	for (size_t i = 0; i < BLINKER_LIMIT; i++)
		follow_blink(&stillness->frame, &stillness->blinkers[i], part, box);
	struct box change = picture_difference_at(&stillness->frame, x, y, part);

	if (box_is_empty(change))
		return change;
	change = box_shift(change, x, y);
	note_change(stillness, change);
	picture_paste(&stillness->frame, part, x, y);
	return change;
}

void stillness_mask(const struct stillness *stillness, const struct picture *picture)
{
	picture_blank_all(picture, stillness->ignored);
	for (size_t i = 0; i < BLINKER_LIMIT; i++)
		if (stillness->blinkers[i].confirmed)
			picture_blank(picture, stillness->blinkers[i].box);
}
