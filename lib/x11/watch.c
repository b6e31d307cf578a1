#include "lib/x11/watch.h"

#include <X11/extensions/Xdamage.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"

struct watch watch_make(Display *display, const struct scene *scene)
{
	struct watch watch = { .display = display, .scene = scene };
	int error_base;

	if (!XDamageQueryExtension(display, &watch.damage_event, &error_base))
		die(EXIT_REFUSED, "unsupported", "the X server has no DAMAGE extension");
	watch.damage_event += XDamageNotify;
	watch.damage = allocate((size_t)ScreenCount(display), sizeof(*watch.damage));
	for (int i = 0; i < ScreenCount(display); i++)
		watch.damage[i] =
		    XDamageCreate(display, RootWindow(display, i), XDamageReportBoundingBox);
	return watch;
}

void watch_close(struct watch *watch)
{
	for (int i = 0; watch->display && i < ScreenCount(watch->display); i++)
		XDamageDestroy(watch->display, watch->damage[i]);
	stillness_free(&watch->stillness);
	free(watch->original.rgb);
}

void watch_rearm(struct watch *watch)
{
	for (int i = 0; i < ScreenCount(watch->display); i++)
		XDamageSubtract(watch->display, watch->damage[i], None, None);
	watch->dirty = (struct box){ 0 };
}

void watch_take(struct watch *watch, const struct shot *shot, struct boxes ignored)
{
	stillness_free(&watch->stillness);
	free(watch->original.rgb);
	watch->original = (struct picture){ 0 };
	watch->area = watch->last_change = (struct box){ 0 };
	watch->changed_at = clock_now();
	watch->followed = false;
	if (!shot->target)
		return;
	watch->screen = shot->target->screen;
	watch->area = box_shift(shot->view.shown, shot->target->area.x, shot->target->area.y);
	watch->stillness = stillness_make(shot->picture, shot_blind_spots(shot, ignored));
}

void watch_aim(struct watch *watch, const struct shot *shot, struct boxes ignored)
{
	struct shot copy = *shot;

	if (shot->target)
		copy.picture = picture_crop(&shot->picture, picture_box(&shot->picture));
	watch_take(watch, &copy, ignored);
}

bool watch_note(struct watch *watch, const XEvent *event)
{
	if (!watch->display || event->type != watch->damage_event)
		return false;
	const XDamageNotifyEvent *notice = (const XDamageNotifyEvent *)event;
	struct box drawn = { notice->area.x, notice->area.y, notice->area.width,
		notice->area.height };

	if (notice->damage == watch->damage[watch->screen])
		watch->dirty = box_union(watch->dirty, box_intersect(drawn, watch->area));
	return true;
}

/* part is relative to the area. It thaws the display. */
static struct picture fetch(struct watch *watch, struct box part)
{
	struct view view = { .shown = box_shift(part, watch->area.x, watch->area.y) };

	watch_rearm(watch);
	return capture_pixels(watch->scene, &watch->scene->roots[watch->screen], view, NULL);
}

void watch_patch(struct watch *watch, const struct picture *picture)
{
	struct box part = box_shift(watch->dirty, -watch->area.x, -watch->area.y);
	struct picture pixels = fetch(watch, part);

	picture_paste(picture, &pixels, part.x, part.y);
	picture_paste(&watch->stillness.frame, &pixels, part.x, part.y);
	picture_blank_all(&watch->stillness.frame, watch->stillness.ignored);
	free(pixels.rgb);
}

void watch_update(struct watch *watch)
{
	const struct picture *frame = &watch->stillness.frame;
	struct box area = watch->area, dirty = box_intersect(watch->dirty, area);

	if (box_is_empty(dirty))
		return;
	struct box part = stillness_widen(&watch->stillness, box_shift(dirty, -area.x, -area.y));

	capture_freeze(watch->scene);
	XSync(watch->display, False);
	/* Nothing that we are about to read was drawn later, however long the reading takes. */
	int64_t frozen_at = clock_now();
	struct picture pixels = fetch(watch, part);

	if (watch->keeps_original && !watch->original.rgb)
		watch->original = picture_crop(frame, picture_box(frame));
	struct box change = stillness_update(&watch->stillness, &pixels, part.x, part.y);

	free(pixels.rgb);
	watch->followed = true;
	if (box_is_empty(change))
		return;
	watch->changed_at = frozen_at;
	watch->last_change = change;
}
