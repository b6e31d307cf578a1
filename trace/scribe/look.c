/* What the screen has, at the moment before a person's input reaches it. */
#include "trace/scribe/scribe.h"

#include <X11/extensions/Xdamage.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/helper.h"

/* A person is kept waiting for no longer than a second after their last key or click. */
enum { QUIET_MS = 150, PATIENCE_MS = 1000 };

void look_begin(struct scribe *scribe)
{
	int unused;

	if (!XDamageQueryExtension(scribe->display, &unused, &unused))
		die(EXIT_REFUSED, "unsupported", "the X server has no DAMAGE extension");
	scribe->damage = XDamageCreate(scribe->display,
	    RootWindow(scribe->display, scribe->choice.screen), XDamageReportNonEmpty);
	scribe->input_at = scribe->drawn_at = clock_now();
}

static int64_t quiet_at(const struct scribe *scribe)
{
	return MAX(scribe->input_at, scribe->drawn_at) + QUIET_MS;
}

void look_drain(struct scribe *scribe)
{
	XEvent event;
	int left = XPending(scribe->display);

	scribe->rested |= clock_now() >= quiet_at(scribe);
	if (!left)
		return;
	while (left-- > 0)
		XNextEvent(scribe->display, &event);
	scribe->drawn_at = clock_now();
	XDamageSubtract(scribe->display, scribe->damage, None, None);
	XFlush(scribe->display);
}

static cJSON *ask(const struct scribe *scribe, char question)
{
	cJSON *answer = nodes_ask(scribe->camera.a11y, question),
	      *nodes = json_true(answer, "truncated") ?
	    NULL :
	    cJSON_DetachItemFromObjectCaseSensitive(answer, "nodes");

	cJSON_Delete(answer);
	return nodes;
}

static void read_scene(struct scribe *scribe)
{
	scene_read(&scribe->scene);
	target_classify(&scribe->choice, &scribe->scene);
}

void look(struct scribe *scribe)
{
	for (look_drain(scribe);
	     clock_now() < MIN(quiet_at(scribe), scribe->input_at + PATIENCE_MS);
	     look_drain(scribe))
		readable_by(ConnectionNumber(scribe->display),
		    MIN(quiet_at(scribe), scribe->input_at + PATIENCE_MS));
	read_scene(scribe);
	cJSON_Delete(scribe->nodes);
	scribe->nodes = ask(scribe, ASK_CONTENTS);
	scribe->fresh = true;
}

void look_note_input(struct scribe *scribe)
{
	scribe->input_at = clock_now();
	scribe->fresh = scribe->rested = false;
	free(scribe->unhovered.rgb);
	scribe->unhovered = (struct picture){ 0 };
}

struct picture look_picture(struct scribe *scribe)
{
	struct shot shot = camera_try(&scribe->camera, target_require, (struct box){ 0 }, false);

	cJSON_Delete(shot.redactions);
	cJSON_Delete(shot.unexamined);
	return shot.picture;
}

const struct window *look_under_pointer(const struct scribe *scribe)
{
	const struct scene *scene = &scribe->scene;

	for (size_t i = scene->count; i-- > 0;)
		if (scene->windows[i].screen == scribe->choice.screen &&
		    box_contains(scene->windows[i].outline, scribe->x, scribe->y))
			return &scene->windows[i];
	return &scene->roots[scribe->choice.screen];
}

const struct window *look_find(const struct scribe *scribe, uint32_t id)
{
	for (size_t i = 0; i < scribe->scene.count; i++)
		if (scribe->scene.windows[i].id == id || scribe->scene.windows[i].frame == id)
			return &scribe->scene.windows[i];
	return NULL;
}

/* The listed window that has the focus, or holds the one that has; or NULL. */
static const struct window *find_focused(const struct scribe *scribe)
{
	Window window, root, *children;
	unsigned int count;
	int unused;

	XGetInputFocus(scribe->display, &window, &unused);
	while (window > PointerRoot && !look_find(scribe, (uint32_t)window)) {
		if (!XQueryTree(scribe->display, window, &root, &window, &children, &count))
			return NULL;
		XFree(children);
	}
	return look_find(scribe, (uint32_t)window);
}

static bool is_managed(const struct scribe *scribe)
{
	return scribe->scene.roots[scribe->choice.screen].managed;
}

void look_focus(struct scribe *scribe, const struct window *window)
{
	if (is_managed(scribe) || window->role == ROLE_POPUP || window->role == ROLE_ROOT ||
	    find_focused(scribe) == window)
		return;
	XSetInputFocus(scribe->display, window->id, RevertToPointerRoot, CurrentTime);
	XSync(scribe->display, False);
	scribe->input_at = clock_now();
	scribe->fresh = false;
}

/* As a manager would have it: the last that was clicked, unless a dialog lies above that. */
static const struct window *choose_for_keys(const struct scribe *scribe)
{
	const struct window *clicked = look_find(scribe, scribe->clicked), *chosen = NULL;

	for (const struct window *window = scribe->scene.windows;
	     window < scribe->scene.windows + scribe->scene.count; window++)
		if (window->screen == scribe->choice.screen && window->role != ROLE_POPUP &&
		    (!clicked || window == clicked || (chosen && window->role == ROLE_DIALOG)))
			chosen = window;
	return chosen ? chosen : &scribe->scene.roots[scribe->choice.screen];
}

const struct window *look_for_keys(struct scribe *scribe)
{
	const struct window *focused = is_managed(scribe) ? find_focused(scribe) : NULL;

	if (focused && focused->role != ROLE_POPUP)
		return focused;
	look_focus(scribe, choose_for_keys(scribe));
	if (!scribe->fresh)
		look(scribe);
	return choose_for_keys(scribe);
}

struct place look_place(const struct scribe *scribe, const struct window *window)
{
	struct place place = { window->id, window->area,
		.words = name_window(&scribe->scene, window) };

	place.is_root = place.words.count == 1;
	if (place.is_root)
		place.area = scribe->scene.roots[window->screen].area;
	if (place.is_root && window->screen)
		LIST_ADD(&place.words, "--screen-number", format("%d", window->screen));
	return place;
}

/* With too large a tree to tell, it may be one. */
bool look_in_password(struct scribe *scribe)
{
	cJSON *nodes = ask(scribe, ASK_PASSWORDS);
	bool inside = !nodes;

	json_each (node, nodes)
		inside |=
		    node_has_role(node, WORDS("password text")) && node_has_state(node, "focused");
	cJSON_Delete(nodes);
	scribe->asked_at = clock_now();
	return inside;
}
