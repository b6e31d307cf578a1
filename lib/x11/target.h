/* Choosing exactly one window from a scene, and describing it. Nothing here talks to X. */
#pragma once

#include <regex.h>

#include "lib/base/options.h"
#include "lib/x11/scene.h"

#define TARGET_OPTIONS "window-kind= title= window= root screen-number= define-kind= timeout= "
#define TARGET_USAGE                                                                               \
	"TARGET: --window-kind KIND, --title REGEX, --window ID, --root, --screen-number N,\n"     \
	"        --define-kind KIND=REGEX, --timeout S"

struct kind_rule {
	const char *kind;
	regex_t title;
};

struct selection {
	/* Each that is set must hold. */
	const char *kind, *title;
	uint32_t id;
	int screen; /* -1: any */
	bool root;

	regex_t title_pattern;
	struct kind_rule *rules;
	size_t rule_count;
};

/* With no kind, title or id among the arguments, the kind is default_kind, which may be NULL. */
struct selection target_selection(const struct arguments *arguments, const char *default_kind);
/* With the same kinds defined, the windows that a place names by window_kind and title. */
struct selection target_selection_at(const struct selection *base, const cJSON *place);
/* Sets each window's kind: that of the first rule that its title matches, else its role's. */
void target_classify(const struct selection *selection, struct scene *scene);
bool target_matches(const struct selection *selection, const struct window *window);
/* Classifies. Returns the one match or NULL; dies, listing them, if there are several. */
const struct window *target_find(const struct selection *selection, struct scene *scene);
/* The same, but dies, listing what there is, if nothing matches. */
const struct window *target_require(const struct selection *selection, struct scene *scene);
/* Dies with this code: "no SELECTION" and the circumstance, then the windows that there are. */
_Noreturn void target_refuse(const struct selection *selection, const struct scene *scene,
    const char *code, const char *problem);
/* "main window with a title matching ..." */
char *target_wording(const struct selection *selection);

/* The next window above after (NULL to begin) that hides part of box, in screen coordinates. */
const struct window *target_next_cover(const struct scene *scene, const struct window *target,
    struct box box, const struct window *after);
/* Whether window is a menu or tip of the client that owns target. */
bool target_owns_popup(
    const struct scene *scene, const struct window *target, const struct window *window);

/* window_kind, window_id, window_title and window_geometry. */
cJSON *window_json(const struct window *window);
/* main 4194310 "Title" */
char *window_wording(const struct window *window);
