#include "lib/x11/target.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>

#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/session/attended.h"

enum { CANDIDATES_LISTED = 50, CANDIDATES_IN_MESSAGE = 5 };

static const char *const role_names[] = { "main", "dialog", "popup", "other", NULL };

static void compile(regex_t *compiled, const char *what, const char *pattern, int flags)
{
	char problem[100];

	int error = regcomp(compiled, pattern, REG_EXTENDED | REG_NOSUB | flags);

	if (error) {
		regerror(error, compiled, problem, sizeof(problem));
		die_usage("%s \"%s\" is not a regular expression: %s", what, pattern, problem);
	}
}

static void read_kinds(struct selection *selection, const struct arguments *arguments)
{
	struct list definitions = option_values(arguments, "--define-kind"), known = { 0 };

	selection->rules = allocate(definitions.count, sizeof(*selection->rules));
	for (size_t i = 0; i < definitions.count; i++) {
		struct kind_rule *rule = &selection->rules[selection->rule_count++];
		const char *pattern;

		rule->kind = option_split("--define-kind", definitions.items[i], &pattern);
		compile(&rule->title, "the kind's title", pattern, REG_ICASE);
		list_add(&known, rule->kind);
	}
	list_extend(&known, role_names);
	list_sort(&known);
	if (selection->kind && !list_sorted_contains(&known, selection->kind))
		die_usage("unknown window kind \"%s\"; the kinds are %s", selection->kind,
		    list_join(&known, ", "));
}

/* The log has the window that was found. A replay also needs how it was sought. */
static void mention(const struct selection *selection)
{
	cJSON *sought = json_object();

	if (selection->kind)
		json_set_string(sought, "kind", selection->kind);
	if (selection->title)
		json_set_string(sought, "title", selection->title);
	if (selection->id)
		json_set_integer(sought, "id", selection->id);
	attended_mention("selection", sought);
}

struct selection target_selection(const struct arguments *arguments, const char *default_kind)
{
	const char *id = option_value(arguments, "--window", NULL);
	const char *screen = option_value(arguments, "--screen-number", NULL);
	struct selection selection = {
		.kind = option_value(arguments, "--window-kind", NULL),
		.title = option_value(arguments, "--title", NULL),
		.id = id ? (uint32_t)require_integer("--window", id, 1, UINT32_MAX) : 0,
		.screen = screen ? require_int("--screen-number", screen, 0, 255) : -1,
		.root = option_given(arguments, "--root"),
	};
	bool narrowed = selection.kind || selection.title || selection.id;

	/* Titles are UTF-8 whatever the caller's locale is. Its files can be read only before
	 * confinement. */
	if (selection.title || option_given(arguments, "--define-kind") ||
	    option_given(arguments, "--sensitive") || option_given(arguments, "--anchor"))
		setlocale(LC_CTYPE, "C.UTF-8");
	if (selection.root && narrowed)
		die_usage("--root cannot be used with --window-kind, --title or --window");
	if (!selection.root && !narrowed)
		selection.kind = default_kind;
	if (narrowed)
		mention(&selection);
	if (selection.title)
		compile(&selection.title_pattern, "--title", selection.title, 0);
	read_kinds(&selection, arguments);
	return selection;
}

struct selection target_selection_at(const struct selection *base, const cJSON *place)
{
	struct selection selection = { .kind = json_string(place, "window_kind"),
		.title = json_string(place, "title"),
		.screen = -1,
		.rules = base->rules,
		.rule_count = base->rule_count };

	if (selection.title)
		compile(&selection.title_pattern, "the title", selection.title, 0);
	return selection;
}

static bool title_matches(const regex_t *pattern, const struct window *window)
{
	return regexec(pattern, window->title ? window->title : "", 0, NULL, 0) == 0;
}

static const char *kind_of(const struct selection *selection, const struct window *window)
{
	const char *kind = role_names[window->role];

	for (size_t i = 0; i < selection->rule_count; i++) {
		if (title_matches(&selection->rules[i].title, window))
			return selection->rules[i].kind;
		/* Whoever defines "main" means that no other window is. */
		if (text_equal(selection->rules[i].kind, kind))
			kind = role_names[ROLE_OTHER];
	}
	return kind;
}

void target_classify(const struct selection *selection, struct scene *scene)
{
	for (size_t i = 0; i < scene->count; i++)
		scene->windows[i].kind = kind_of(selection, &scene->windows[i]);
}

bool target_matches(const struct selection *selection, const struct window *window)
{
	return (!selection->kind || text_equal(selection->kind, window->kind)) &&
	    (!selection->title || title_matches(&selection->title_pattern, window)) &&
	    (!selection->id || selection->id == window->id) &&
	    (selection->screen < 0 || selection->screen == window->screen);
}

char *target_wording(const struct selection *selection)
{
	return format("%s%swindow%s%s%s", selection->kind ? selection->kind : "",
	    selection->kind ? " " : "", selection->id ? format(" %" PRIu32, selection->id) : "",
	    selection->title ? format(" with a title matching \"%s\"", selection->title) : "",
	    selection->screen >= 0 ? format(" on screen %d", selection->screen) : "");
}

/* Puts the windows that match, or all if selection is NULL, in the error, and words them. */
static char *offer_candidates(const struct selection *selection, const struct scene *scene)
{
	cJSON *details = json_object(), *candidates = json_set(details, "candidates", json_array());
	struct list worded = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < scene->count; i++) {
		if (selection && !target_matches(selection, &scene->windows[i]))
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

void target_refuse(const struct selection *selection, const struct scene *scene, const char *code,
    const char *problem)
{
	die(EXIT_REFUSED, code, "no %s %s; visible windows: %s", target_wording(selection), problem,
	    offer_candidates(NULL, scene));
}

const struct window *target_find(const struct selection *selection, struct scene *scene)
{
	const struct window *found = NULL;

	target_classify(selection, scene);
	if (selection->screen >= scene->screen_count)
		die_usage("there is no screen %d; the last is %d", selection->screen,
		    scene->screen_count - 1);
	if (selection->root)
		return &scene->roots[selection->screen < 0 ? 0 : selection->screen];
	for (size_t i = 0; i < scene->count; i++) {
		if (!target_matches(selection, &scene->windows[i]))
			continue;
		if (found)
			die(EXIT_REFUSED, "ambiguous-window",
			    "more than one %s: %s; choose with --window or --title",
			    target_wording(selection), offer_candidates(selection, scene));
		found = &scene->windows[i];
	}
	return found;
}

const struct window *target_require(const struct selection *selection, struct scene *scene)
{
	const struct window *found = target_find(selection, scene);

	if (!found)
		target_refuse(selection, scene, "no-window", "is visible");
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
