#include "lib/x11/camera.h"

#include <stdlib.h>

#include "lib/base/die.h"
#include "lib/x11/nodes.h"

/* Controls are located before and after the capture, which is repeated if they moved. */
enum { ATTEMPTS = 3 };
/* So many that the server is not kept frozen for the sake of the hash. */
enum { STRIPS_AHEAD = 1024 };

static bool is_node(const cJSON *place)
{
	return json_string(place, "role") || json_string(place, "name");
}

struct camera camera_make(
    const struct arguments *arguments, struct scene *scene, const struct window_choice *choice)
{
	struct camera camera = { scene, choice, json_array(),
		option_objects(arguments, "--sensitive"), .a11y = nodes_socket(arguments) };
	struct list boxes = option_values(arguments, "--redact");

	for (size_t i = 0; i < boxes.count; i++)
		json_append(camera.redact, box_json(require_box("--redact", boxes.items[i])));
	json_each (place, camera.sensitive)
		if (!is_node(place) &&
		    (box_is_empty(box_from_json(place)) ||
			(!json_string(place, "title") && !json_string(place, "window_kind"))))
			die_usage("--sensitive needs a role or name; or a window, with x, y, width "
				  "and height");
	return camera;
}

bool camera_is_plain(const struct camera *camera)
{
	return !json_first(camera->redact) && !json_first(camera->sensitive) && camera->a11y < 0;
}

struct boxes shot_blind_spots(const struct shot *shot, struct boxes ignored)
{
	struct boxes spots = { 0 };

	for (size_t i = 0; i < ignored.count; i++)
		boxes_add(
		    &spots, box_shift(ignored.items[i], -shot->view.shown.x, -shot->view.shown.y));
	json_each (blank, shot->redactions)
		boxes_add(&spots, box_from_json(blank));
	return spots;
}

/* The first reason stands, and the picture is then destroyed. */
static void refuse(struct camera *camera, const char *what, const char *why)
{
	if (!camera->refusal)
		camera->refusal = format("the sensitive %s %s, so nothing was captured", what, why);
}

/* Returns how many there were. */
static size_t add_nodes(cJSON *found, const cJSON *showing, const cJSON *query)
{
	struct matches matches = locator_match(showing, query);

	for (size_t i = 0; i < matches.count; i++)
		json_merge(json_append(found, json_object()), matches.items[i],
		    WORDS("role", "extents", "clip", "popover", "in_menu", "top_level"));
	return matches.count;
}

static bool blanks_controls(const struct camera *camera)
{
	json_each (place, camera->sensitive)
		if (is_node(place))
			return true;
	return false;
}

/* It also notes the top-levels that the tree has. */
static cJSON *find_nodes(struct camera *camera)
{
	cJSON *found = json_array(), *passwords = json_object();
	cJSON *showing = camera->a11y >= 0 ?
	    nodes_read_as(camera->a11y, blanks_controls(camera) ? ASK_NODES : ASK_PASSWORDS) :
	    NULL;

	json_set_string(passwords, "role", "password text");
	add_nodes(found, showing, passwords);
	json_each (place, camera->sensitive)
		if (is_node(place) && !add_nodes(found, showing, place))
			refuse(camera, locator_wording(place), "is not showing");
	cJSON_Delete(camera->top_levels);
	camera->top_levels = json_array();
	json_each (node, showing)
		if (json_true(node, "examined"))
			json_append(camera->top_levels, json_copy(node));
	cJSON_Delete(passwords);
	cJSON_Delete(showing);
	return found;
}

/* box is in the coordinates of that screen. */
static void overwrite(struct shot *shot, int screen, struct box box)
{
	const struct window *target = shot->target;
	struct box inside = box_intersect(box_shift(box, -target->area.x - shot->view.shown.x,
					      -target->area.y - shot->view.shown.y),
	    picture_box(&shot->picture));

	if (screen != target->screen || box_is_empty(inside))
		return;
	picture_blank(&shot->picture, inside);
	json_append(shot->redactions, box_json(inside));
}

static void overwrite_in_window(
    struct shot *shot, struct camera *camera, const struct window *window, const cJSON *place)
{
	struct box box = box_from_json(place);
	struct box inside =
	    box_intersect(box_shift(box, window->area.x, window->area.y), window->area);

	if (box_is_empty(inside))
		refuse(camera, format("region %s", box_wording(box)),
		    format("lies outside %s", window_wording(window)));
	overwrite(shot, window->screen, inside);
}

/* In every window that matches, whichever one the picture is of: it may show through. */
static void overwrite_place(struct shot *shot, struct camera *camera, const cJSON *place)
{
	struct window_choice choice = choice_at(camera->choice, place);
	const struct scene *scene = camera->scene;
	bool located = false;

	for (const struct window *window = scene->windows; window < scene->windows + scene->count;
	     window++) {
		if (target_matches(&choice, window)) {
			overwrite_in_window(shot, camera, window, place);
			located = true;
		}
	}
	if (!located)
		refuse(camera, "region",
		    format("is in a %s, and none is visible", choice_wording(&choice)));
	if (choice.title)
		regfree(&choice.title_pattern);
}

static void conceal(struct shot *shot, struct camera *camera, const cJSON *nodes)
{
	json_each (box, camera->redact)
		overwrite_in_window(shot, camera, shot->target, box);
	json_each (place, camera->sensitive)
		if (!is_node(place))
			overwrite_place(shot, camera, place);
	json_each (node, nodes) {
		struct node_place place = node_locate(node, camera->scene);

		if (place.window)
			overwrite(shot, place.window->screen, place.visible);
		else
			refuse(camera, locator_wording(node), "cannot be placed in any window");
	}
}

static bool is_examined(const struct camera *camera, const struct window *window)
{
	json_each (top, camera->top_levels) {
		const struct window *found = node_locate(top, camera->scene).window;

		if (found == window || (found && target_owns_popup(camera->scene, found, window)))
			return true;
	}
	return false;
}

/* The windows in the picture that the tree says nothing of, so that a password there would show. */
static void note_unexamined(struct shot *shot, struct camera *camera)
{
	const struct scene *scene = camera->scene;
	const struct window *target = shot->target;
	struct box shown = box_shift(shot->view.shown, target->area.x, target->area.y);

	shot->unexamined = json_array();
	for (const struct window *window = target->role == ROLE_ROOT ? scene->windows : target;
	     window < scene->windows + scene->count; window++) {
		if (window->screen != target->screen ||
		    box_is_empty(box_intersect(window->area, shown)) || is_examined(camera, window))
			continue;
		if (blanks_controls(camera))
			refuse(camera, "controls",
			    format("cannot be looked for in %s, which has no accessibility tree",
				window_wording(window)));
		json_append(shot->unexamined, window_json(window));
	}
}

struct hasher *camera_hash(const struct picture *picture)
{
	struct hasher *hasher = hasher_begin(STRIPS_AHEAD);

	hasher_add(hasher, picture->rgb, picture_stride(picture) * (size_t)picture->height);
	return hasher;
}

static struct shot expose(
    const struct camera *camera, target_chooser *choose, struct box region, bool hashing)
{
	/* First, so that its thread is ready by the time that the pixels come. */
	struct shot shot = { .hasher = hashing ? hasher_begin(STRIPS_AHEAD) : NULL };

	capture_freeze(camera->scene);
	scene_read(camera->scene);
	if (!(shot.target = choose(camera->choice, camera->scene))) {
		capture_thaw(camera->scene);
		if (hashing)
			hasher_end(shot.hasher);
		return (struct shot){ 0 };
	}
	shot.view = capture_view(camera->scene, shot.target, region);
	shot.picture = capture_pixels(camera->scene, shot.target, shot.view, shot.hasher);
	return shot;
}

static struct shot shoot(
    struct camera *camera, target_chooser *choose, struct box region, bool with_digest)
{
	/* Only with nothing to hide can the pixels be hashed as they arrive. */
	bool hashing = camera_is_plain(camera) && with_digest;

	if (!camera->nodes)
		camera->nodes = find_nodes(camera);
	for (int attempt = 0; attempt < ATTEMPTS && !camera->refusal; attempt++) {
		struct shot shot = expose(camera, choose, region, hashing);
		cJSON *after = find_nodes(camera);
		bool still = cJSON_Compare(camera->nodes, after, true);

		cJSON_Delete(camera->nodes);
		camera->nodes = after;
		if (!still) {
			free(shot.picture.rgb);
			continue;
		}
		shot.redactions = json_array();
		if (shot.target)
			conceal(&shot, camera, after);
		if (shot.target && camera->a11y >= 0)
			note_unexamined(&shot, camera);
		if (shot.target && with_digest && !hashing && !camera->refusal)
			shot.hasher = camera_hash(&shot.picture);
		return shot;
	}
	refuse(camera, "controls", "kept moving");
	return (struct shot){ 0 };
}

struct shot camera_try(
    struct camera *camera, target_chooser *choose, struct box region, bool with_digest)
{
	free(camera->refusal);
	camera->refusal = NULL;
	struct shot shot = shoot(camera, choose, region, with_digest);

	if (!camera->refusal)
		return shot;
	free(shot.picture.rgb);
	cJSON_Delete(shot.redactions);
	cJSON_Delete(shot.unexamined);
	return (struct shot){ 0 };
}

struct shot camera_shoot(
    struct camera *camera, target_chooser *choose, struct box region, bool with_digest)
{
	struct shot shot = camera_try(camera, choose, region, with_digest);

	if (camera->refusal)
		die(EXIT_REFUSED, "no-region", "%s", camera->refusal);
	return shot;
}
