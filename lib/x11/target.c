#include "lib/x11/target.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/die.h"
#include "lib/base/text.h"

enum { CANDIDATES_LISTED = 50, CANDIDATES_IN_MESSAGE = 5 };

static bool title_matches(const regex_t *pattern, const struct window *window)
{
	return regexec(pattern, window->title ? window->title : "", 0, NULL, 0) == 0;
}

static const char *kind_of(const struct window_choice *choice, const struct window *window)
{
	const char *kind = role_names[window->role];

	for (size_t i = 0; i < choice->rule_count; i++) {
		if (title_matches(&choice->rules[i].title, window))
			return choice->rules[i].kind;
		/* Whoever defines "main" means that no other window is. */
		if (text_equal(choice->rules[i].kind, kind))
			kind = role_names[ROLE_OTHER];
	}
	return kind;
}

void target_classify(const struct window_choice *choice, struct scene *scene)
{
	for (size_t i = 0; i < scene->count; i++)
		scene->windows[i].kind = kind_of(choice, &scene->windows[i]);
}

bool target_matches(const struct window_choice *choice, const struct window *window)
{
	return (!choice->kind || text_equal(choice->kind, window->kind)) &&
	    (!choice->title || title_matches(&choice->title_pattern, window)) &&
	    (!choice->id || choice->id == window->id) &&
	    (choice->screen < 0 || choice->screen == window->screen);
}

/* Puts the windows that match, or all if choice is NULL, in the error, and words them. */
static char *offer_candidates(const struct window_choice *choice, const struct scene *scene)
{
	cJSON *details = json_object(), *candidates = json_set(details, "candidates", json_array());
	struct list worded = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < scene->count; i++) {
		if (choice && !target_matches(choice, &scene->windows[i]))
			continue;
		if (count < CANDIDATES_LISTED)
			json_append(candidates, window_json(&scene->windows[i]));
		if (count++ < CANDIDATES_IN_MESSAGE)
			list_add(&worded, window_wording(&scene->windows[i]));
	}
	if (count > worded.count)
		list_add(&worded, format("and %zu more", count - worded.count));
	die_add_details(json_compact(details));
	return count ? list_join(&worded, ", ") : copy_string("none");
}

void target_refuse(const struct window_choice *choice, const struct scene *scene, const char *code,
    const char *problem)
{
	die(EXIT_REFUSED, code, "no %s %s; visible windows: %s", choice_wording(choice), problem,
	    offer_candidates(NULL, scene));
}

const struct window *target_find(const struct window_choice *choice, struct scene *scene)
{
	const struct window *found = NULL;

	target_classify(choice, scene);
	if (choice->screen >= scene->screen_count)
		die_usage("there is no screen %d; the last is %d", choice->screen,
		    scene->screen_count - 1);
	if (choice->root)
		return &scene->roots[choice->screen < 0 ? 0 : choice->screen];
	for (size_t i = 0; i < scene->count; i++) {
		if (!target_matches(choice, &scene->windows[i]))
			continue;
		if (found)
			die(EXIT_REFUSED, "ambiguous-window",
			    "more than one %s: %s; choose with --window or --title",
			    choice_wording(choice), offer_candidates(choice, scene));
		found = &scene->windows[i];
	}
	return found;
}

const struct window *target_require(const struct window_choice *choice, struct scene *scene)
{
	const struct window *found = target_find(choice, scene);

	if (!found)
		target_refuse(choice, scene, "no-window", "is visible");
	return found;
}

const struct window *target_next_cover(const struct scene *scene, const struct window *target,
    struct box box, const struct window *after)
{
	if (target->role == ROLE_ROOT)
		return NULL;
	for (const struct window *window = (after ? after : target) + 1;
	     window < scene->windows + scene->count && window->screen == target->screen; window++)
		if (!box_is_empty(box_intersect(window->outline, box)))
			return window;
	return NULL;
}

bool target_owns_popup(
    const struct scene *scene, const struct window *target, const struct window *window)
{
	return window->role == ROLE_POPUP && !((window->id ^ target->id) & scene->client_mask);
}

const struct window *scene_window(const struct scene *scene, uint32_t id)
{
	for (size_t i = 0; id && i < scene->count; i++)
		if (scene->windows[i].id == id || scene->windows[i].frame == id)
			return &scene->windows[i];
	return NULL;
}

/* The guest names the owners, so they may form a ring. */
static bool descends_from(
    const struct scene *scene, const struct window *window, const struct window *ancestor)
{
	for (size_t steps = 0; window && steps < scene->count; steps++) {
		if (window->owner == ancestor->id)
			return true;
		window = scene_window(scene, window->owner);
	}
	return false;
}

/* GTK, Qt and Swing block all of a program's windows by default, and say the same when they do not.
 */
static bool is_within_reach(
    const struct scene *scene, const struct window *dialog, const struct window *target)
{
	if (dialog == target || target->role > ROLE_DIALOG || dialog->role != ROLE_DIALOG)
		return false;
	if (descends_from(scene, dialog, target))
		return true;
	/* Of two dialogs that are not related, the later one has the input. */
	return !((dialog->id ^ target->id) & scene->client_mask) &&
	    !descends_from(scene, target, dialog) &&
	    (target->role != ROLE_DIALOG || target < dialog);
}

const struct window *target_blocker(const struct scene *scene, const struct window *target)
{
	for (size_t i = scene->count; i-- > 0;)
		if (scene->windows[i].modal && is_within_reach(scene, &scene->windows[i], target))
			return &scene->windows[i];
	return NULL;
}

/* A modal window of Mono's that has no owner gives no other sign of being a dialog. */
static bool is_subordinate(
    const struct scene *scene, const struct window *window, const struct window *target)
{
	return window->role == ROLE_MAIN && window->skips_taskbar && target->role == ROLE_MAIN &&
	    !target->skips_taskbar && !((window->id ^ target->id) & scene->client_mask);
}

/* A toolkit that knows the EWMH's ping also knows its modal state. */
const struct window *target_possible_blocker(const struct scene *scene, const struct window *target)
{
	for (size_t i = scene->count; i-- > 0;)
		if (!scene->windows[i].answers_ping &&
		    (is_within_reach(scene, &scene->windows[i], target) ||
			is_subordinate(scene, &scene->windows[i], target)))
			return &scene->windows[i];
	return NULL;
}

cJSON *window_json(const struct window *window)
{
	cJSON *object = json_object();

	json_set_string(object, "window_kind", window->kind);
	json_set_integer(object, "window_id", window->id);
	json_set_string(object, "window_title", window->title);
	json_set_integer(
	    json_set(object, "window_geometry", box_json(window->area)), "screen", window->screen);
	return object;
}

char *window_wording(const struct window *window)
{
	return format("%s %" PRIu32 " \"%.120s\"", window->kind, window->id,
	    window->title ? window->title : "");
}

cJSON *scene_titles(const struct scene *scene)
{
	cJSON *titles = json_array();

	for (size_t i = 0; i < scene->count && i < CANDIDATES_LISTED; i++)
		json_append(titles, json_text(scene->windows[i].title));
	return titles;
}
