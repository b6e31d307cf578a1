/* Choosing exactly one window from a scene, and describing it. Nothing here talks to X. */
#pragma once

#include "lib/x11/choice.h"
#include "lib/x11/scene.h"

/* Sets each window's kind: that of the first rule that its title matches, else its role's. */
void target_classify(const struct window_choice *choice, struct scene *scene);
bool target_matches(const struct window_choice *choice, const struct window *window);
/* Classifies. Returns the one match or NULL; dies, listing them, if there are several. */
const struct window *target_find(const struct window_choice *choice, struct scene *scene);
/* The same, but dies, listing what there is, if nothing matches. */
const struct window *target_require(const struct window_choice *choice, struct scene *scene);
/* Dies with this code: "no CHOICE" and the circumstance, then the windows that there are. */
_Noreturn void target_refuse(const struct window_choice *choice, const struct scene *scene,
    const char *code, const char *problem);

/* The next window above after (NULL to begin) that hides part of box, in screen coordinates. */
const struct window *target_next_cover(const struct scene *scene, const struct window *target,
    struct box box, const struct window *after);
/* Whether window is a menu or tip of the client that owns target. */
bool target_owns_popup(
    const struct scene *scene, const struct window *target, const struct window *window);

/* The window with that id, or with that frame; or NULL. */
const struct window *scene_window(const struct scene *scene, uint32_t id);
/* The topmost modal dialog that keeps input from the target, or NULL. */
const struct window *target_blocker(const struct scene *scene, const struct window *target);
/* The topmost dialog of the target's that may be modal without saying so, or NULL. */
const struct window *target_possible_blocker(
    const struct scene *scene, const struct window *target);

/* window_kind, window_id, window_title and window_geometry. */
cJSON *window_json(const struct window *window);
/* Those of all the windows. A recorder needs them to know which cannot repeat a secret. */
cJSON *scene_titles(const struct scene *scene);
/* main 4194310 "Title" */
char *window_wording(const struct window *window);
