/*
 * Where input would really go. The server is asked, since it knows what rectangles do not: windows
 * with a shape, those that let clicks through, and those that take clicks and cannot be seen.
 */
#include "xinput/sender.h"

#include "lib/base/die.h"

static Window frame_at(const struct sender *sender, int x, int y)
{
	Window root = sender->scene.roots[sender->target->screen].id, frame = None;

	XTranslateCoordinates(sender->display, root, root, x, y, &x, &y, &frame);
	return frame;
}

const struct window *occlusion_window_at(const struct sender *sender, int x, int y)
{
	return scene_window(&sender->scene, (uint32_t)frame_at(sender, x, y));
}

void occlusion_refuse(struct sender *sender, int x, int y)
{
	const struct window *target = sender->target;

	if (target->role == ROLE_ROOT)
		return;
	Window frame = frame_at(sender, target->area.x + x, target->area.y + y);
	const struct window *found = scene_window(&sender->scene, (uint32_t)frame);

	if (found == target ||
	    (found && found > target && target_owns_popup(&sender->scene, target, found)))
		return;
	if (found && found > target) {
		if (!leaving_await(sender, found))
			sender_refuse_occluded(sender, found, x, y);
		occlusion_refuse(sender, x, y);
		return;
	}
	if (frame && !found)
		die(EXIT_REFUSED, "occluded",
		    "window %lu, which is new or cannot be seen, would get a click at %d,%d of %s",
		    frame, x, y, window_wording(target));
	die(EXIT_REFUSED, "outside-window", "%d,%d is outside the shape of %s", x, y,
	    window_wording(target));
}

static bool is_grabbed(const struct sender *sender, bool of_keyboard)
{
	Display *display = sender->display;
	Window root = sender->scene.roots[sender->target->screen].id;
	int status = of_keyboard ?
	    XGrabKeyboard(display, root, False, GrabModeAsync, GrabModeAsync, CurrentTime) :
	    XGrabPointer(
		display, root, False, 0, GrabModeAsync, GrabModeAsync, None, None, CurrentTime);

	XUngrabKeyboard(display, CurrentTime);
	XUngrabPointer(display, CurrentTime);
	return status == AlreadyGrabbed;
}

/* The only test for a grab is to try one, which programs notice; so there must be a menu to
 * suspect. */
void occlusion_refuse_grab(struct sender *sender, bool of_keyboard)
{
	const struct window *target = sender->target, *menu = NULL;
	const struct scene *scene = &sender->scene;

	for (const struct window *window = scene->windows; window < scene->windows + scene->count;
	     window++) {
		if (target_owns_popup(scene, target, window))
			return;
		if (window->role == ROLE_POPUP)
			menu = window;
	}
	if (menu && target->role != ROLE_ROOT && is_grabbed(sender, of_keyboard))
		die(EXIT_REFUSED, "occluded",
		    "%s of another program holds the %s, so %s would get nothing; close it first",
		    window_wording(menu), of_keyboard ? "keyboard" : "pointer",
		    window_wording(target));
}
