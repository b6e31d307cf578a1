#include "xshot/arrival.h"

#include <X11/extensions/Xdamage.h>

#include "lib/base/clock.h"
#include "lib/command/request.h"
#include "lib/x11/connection.h"
#include "lib/x11/display.h"

/* The most for a window that keeps drawing, or that was blank before we came and may stay so. */
enum { PAINTING_MS = 1000 };

/* False if nothing has happened by the deadline. One look answers all that is queued. */
static bool await_events(xcb_connection_t *connection, int64_t deadline)
{
	xcb_generic_event_t *event;

	xcb_flush(connection);
	while (!(event = xcb_poll_for_event(connection))) {
		connection_check(connection);
		if (!readable_by(xcb_get_file_descriptor(connection), deadline))
			return false;
	}
	for (; event; event = xcb_poll_for_queued_event(connection))
		free(event);
	return clock_now() < deadline;
}

static void await_window(const struct camera *camera, int64_t deadline)
{
	struct scene *scene = camera->scene;

	do
		scene_read(scene);
	while (!target_find(camera->choice, scene) && await_events(scene->connection, deadline));
}

static bool is_blank(struct camera *camera)
{
	struct shot shot = camera_shoot(camera, target_require, (struct box){ 0 }, false);
	bool blank = picture_is_one_colour(&shot.picture);

	free(shot.picture.rgb);
	return blank;
}

/* Until the window has something in it, and its drawing has paused. */
static void await_painting(struct camera *camera, uint32_t window, int64_t deadline)
{
	xcb_connection_t *connection = camera->scene->connection;
	Display *display = display_of(connection);
	int unused;

	if (!XDamageQueryExtension(display, &unused, &unused))
		return;
	Damage damage = XDamageCreate(display, window, XDamageReportNonEmpty);

	for (bool blank = true, drawn = true; drawn;) {
		XDamageSubtract(display, damage, None, None);
		XFlush(display);
		if (blank && !(blank = is_blank(camera)))
			deadline = MIN(deadline, clock_now() + PAINTING_MS);
		drawn = await_events(
		    connection, blank ? deadline : MIN(deadline, clock_now() + USUAL_REST_MS));
	}
}

static bool may_be_unpainted(const struct shot *shot, struct box region)
{
	return shot->target->role != ROLE_ROOT && !shot->target->ready && box_is_empty(region) &&
	    !json_first(shot->redactions) && picture_is_one_colour(&shot->picture);
}

struct shot shoot_on_arrival(
    struct camera *camera, struct box region, int64_t patience, int64_t limit, bool with_digest)
{
	int64_t deadline = clock_now() + patience;
	struct shot shot =
	    camera_shoot(camera, patience ? target_find : target_require, region, with_digest);

	if (shot.target && (!patience || !may_be_unpainted(&shot, region)))
		return shot;
	connection_limit_time(patience + limit);
	scene_watch(camera->scene);
	if (shot.target) {
		if (shot.hasher)
			hasher_end(shot.hasher);
		free(shot.picture.rgb);
		deadline = MIN(deadline, clock_now() + PAINTING_MS);
	} else {
		await_window(camera, deadline);
	}
	await_painting(camera, target_require(camera->choice, camera->scene)->id, deadline);
	return camera_shoot(camera, target_require, region, true);
}
