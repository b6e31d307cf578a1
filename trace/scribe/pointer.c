/* Clicks, drags, menus and the wheel. */
#include "trace/scribe/scribe.h"

#include "lib/base/clock.h"
#include "lib/base/text.h"

enum { DOUBLE_CLICK_MS = 400, SLIP = 5, FIRST_WHEEL_BUTTON = 4, LAST_WHEEL_BUTTON = 7 };
enum { LANDMARK_WIDTH = 48, LANDMARK_HEIGHT = 24 };

static bool is_near(const struct scribe *scribe, const struct draft *draft)
{
	return abs(scribe->x - draft->x) <= SLIP && abs(scribe->y - draft->y) <= SLIP;
}

static void add_point(struct list *words, const struct place *place, int x, int y)
{
	LIST_ADD(words, format("%d", MAX(0, MIN(x - place->area.x, place->area.width - 1))),
	    format("%d", MAX(0, MIN(y - place->area.y, place->area.height - 1))));
}

static void add_manner(struct list *words, const struct scribe *scribe, unsigned int button)
{
	if (button != 1)
		LIST_ADD(words, "--button", format("%u", button));
	list_add_option(words, "--hold", keys_modifiers(scribe->modifiers));
}

static struct draft begin_draft(const struct scribe *scribe, enum draft_kind kind,
    const struct window *window, unsigned int button)
{
	return (struct draft){ kind, look_place(scribe, window), .count = 1, .button = button,
		.x = scribe->x, .y = scribe->y };
}

/*
 * A script's pointer jumps, so the picture must be one that showed before the pointer came. Its
 * middle is where the click goes.
 */
static struct picture find_landmark(struct scribe *scribe, const struct place *place)
{
	struct box part = { scribe->x - LANDMARK_WIDTH / 2, scribe->y - LANDMARK_HEIGHT / 2,
		LANDMARK_WIDTH, LANDMARK_HEIGHT };
	struct picture screen = look_picture(scribe), found = { 0 };
	struct box area = box_intersect(place->area, picture_box(&screen));

	if (scribe->unhovered.rgb && box_equal(box_intersect(part, area), part) &&
	    picture_is_landmark(&screen, part, area) &&
	    picture_is_landmark(&scribe->unhovered, part, area)) {
		struct picture earlier = picture_crop(&scribe->unhovered, part),
			       now = picture_crop(&screen, part);

		if (box_is_empty(picture_difference(&earlier, &now)))
			found = picture_crop(&screen, part);
		free(earlier.rgb);
		free(now.rgb);
	}
	free(screen.rgb);
	return found;
}

static bool is_menu_entry(const cJSON *node)
{
	return node_has_role(
		   node, WORDS("menu", "menu item", "check menu item", "radio menu item")) &&
	    *json_string(node, "name");
}

/* The names of the menus that lead to the node, and its own. Returns the outermost of them. */
static const cJSON *add_menu_path(struct list *words, const cJSON *node)
{
	const cJSON *above = node_parent(node);

	while (above && json_true(node, "in_menu") && !is_menu_entry(above))
		above = node_parent(above);
	const cJSON *outermost =
	    above && json_true(node, "in_menu") ? add_menu_path(words, above) : node;

	list_add(words, copy_string(json_string(node, "name")));
	return outermost;
}

/* A submenu opens under a person's pointer, and has to be clicked by a script. */
static void open_submenus(struct scribe *scribe, const struct draft *model, const cJSON *node)
{
	const cJSON *above = node_parent(node);

	while (above && !is_menu_entry(above))
		above = node_parent(above);
	if (!json_true(above, "in_menu"))
		return;
	struct draft draft = *model;

	open_submenus(scribe, model, above);
	LIST_ADD(&draft.words, "mouse", "click");
	list_extend(&draft.words, name_node(scribe->nodes, above).items);
	draft.by_locator = true;
	lines_write(scribe, &draft);
}

/* Clicks that go down from a menu bar become one line. False if this one is no such click. */
static bool take_menu(struct scribe *scribe, const struct window *window, const cJSON *node)
{
	struct draft draft = begin_draft(scribe, DRAFT_MENU, window, 1), *open = &scribe->draft;
	bool continues = open->kind == DRAFT_MENU && open->count;

	LIST_ADD(&draft.words, "menu", "--");
	const cJSON *outermost = add_menu_path(&draft.words, node);

	if (json_true(outermost, "in_menu") || (node != outermost && !continues))
		return false;
	bool closes = continues && node == outermost &&
	    text_equal(open->words.items[2], draft.words.items[2]);

	draft.place = continues ? open->place : draft.place;
	if (continues)
		*open = (struct draft){ .kind = NO_DRAFT };
	lines_flush(scribe);
	draft.by_locator = true;
	/* While it is a menu, and not yet an item, it may go on. */
	draft.count = node_has_role(node, WORDS("menu"));
	if (!closes)
		*open = draft;
	return true;
}

static void word_click(struct scribe *scribe, struct draft *draft, const cJSON *pressed)
{
	struct list locator = name_node(scribe->nodes, pressed);
	bool is_plain = draft->button == 1 && !scribe->modifiers;

	draft->by_locator = locator.count;
	if (locator.count && is_plain && node_has_role(pressed, WORDS("check box", "switch"))) {
		/* It is no click any more, so a second one is a line of its own. */
		draft->button = 0;
		list_add(&draft->words, "check");
		list_add_if(&draft->words, node_has_state(pressed, "checked"), "--off");
		list_extend(&draft->words, locator.items);
		return;
	}
	LIST_ADD(&draft->words, "mouse", "click");
	list_extend(&draft->words, locator.items);
	/* A field's text is what the script is about, and no landmark. */
	if (!locator.count && !draft->handle)
		draft->picture = find_landmark(scribe, &draft->place);
	if (draft->picture.rgb)
		LIST_ADD(&draft->words, "--image", PICTURE_WORD);
	else if (!locator.count)
		add_point(&draft->words, &draft->place, scribe->x, scribe->y);
	draft->needs_rest = !locator.count && !draft->picture.rgb && scribe->rested;
	add_manner(&draft->words, scribe, draft->button);
}

static void take_click(struct scribe *scribe, unsigned int button)
{
	look(scribe);
	const struct window *window = look_under_pointer(scribe);
	const cJSON *node = node_at(scribe->nodes, &scribe->scene, window, scribe->x, scribe->y),
		    *pressed = node_to_press(node);
	bool on_frame = window->managed && !box_contains(window->area, scribe->x, scribe->y);

	if (button == 1 && !on_frame && is_menu_entry(pressed) &&
	    take_menu(scribe, window, pressed))
		return;
	lines_flush(scribe);
	struct draft draft =
	    begin_draft(scribe, on_frame ? DRAFT_FRAME : DRAFT_CLICK, window, button);

	if (window->role != ROLE_POPUP)
		scribe->clicked = window->id;
	look_focus(scribe, window);
	if (node_has_state(node, "editable"))
		draft.handle = format("%.*s", HANDLE_DIGITS, json_string(node, "id"));
	if (is_menu_entry(pressed))
		open_submenus(scribe, &draft, pressed);
	if (on_frame)
		draft.count = (int)scribe->scene.count;
	else
		word_click(scribe, &draft, pressed);
	scribe->draft = draft;
}

static void take_wheel(struct scribe *scribe, unsigned int button)
{
	struct draft *draft = &scribe->draft;

	if (draft->kind == DRAFT_SCROLL && draft->button == button && is_near(scribe, draft)) {
		draft->count++;
		return;
	}
	look(scribe);
	lines_flush(scribe);
	*draft = begin_draft(scribe, DRAFT_SCROLL, look_under_pointer(scribe), button);
	draft->needs_rest = scribe->rested;
	LIST_ADD(&draft->words, "mouse", "scroll");
	add_manner(&draft->words, scribe, 1);
	add_point(&draft->words, &draft->place, scribe->x, scribe->y);
	list_add(&draft->words, WORDS("up", "down", "left", "right")[button - FIRST_WHEEL_BUTTON]);
}

static void take_press(struct scribe *scribe, unsigned int button)
{
	struct draft *draft = &scribe->draft;

	if (button >= FIRST_WHEEL_BUTTON && button <= LAST_WHEEL_BUTTON)
		take_wheel(scribe, button);
	else if (draft->kind == DRAFT_CLICK && draft->button == button && is_near(scribe, draft) &&
	    clock_now() - scribe->pressed_at <= DOUBLE_CLICK_MS)
		draft->count++;
	else
		take_click(scribe, button);
	scribe->pressed_at = clock_now();
}

/* A button that comes up elsewhere has chosen from the menu that it opened, or has dragged. */
static void take_release(struct scribe *scribe, unsigned int button)
{
	struct draft *draft = &scribe->draft;

	if ((draft->kind != DRAFT_CLICK && draft->kind != DRAFT_MENU) || draft->button != button ||
	    is_near(scribe, draft))
		return;
	look(scribe);
	const struct window *window = look_under_pointer(scribe);
	const cJSON *node = node_at(scribe->nodes, &scribe->scene, window, scribe->x, scribe->y);

	if (window->role == ROLE_POPUP && is_menu_entry(node_to_press(node))) {
		take_click(scribe, 1);
	} else if (draft->kind == DRAFT_CLICK) {
		free(draft->picture.rgb);
		*draft = (struct draft){ DRAFT_CLICK, draft->place,
			.needs_rest = scribe->pressed_at_rest, .x = draft->x, .y = draft->y };
		LIST_ADD(&draft->words, "mouse", "drag");
		add_point(&draft->words, &draft->place, draft->x, draft->y);
		add_point(&draft->words, &draft->place, scribe->x, scribe->y);
		add_manner(&draft->words, scribe, button);
	}
}

void pointer_take(struct scribe *scribe, struct gesture gesture)
{
	unsigned int changed = gesture.buttons ^ scribe->buttons;

	if (!scribe->unhovered.rgb && !scribe->buttons &&
	    (gesture.x != scribe->x || gesture.y != scribe->y))
		scribe->unhovered = look_picture(scribe);
	scribe->x = gesture.x;
	scribe->y = gesture.y;
	scribe->buttons = gesture.buttons;
	for (unsigned int button = 1; changed >> (button - 1); button++) {
		unsigned int bit = 1U << (button - 1);

		if (changed & gesture.buttons & bit) {
			take_press(scribe, button);
			scribe->pressed_at_rest = scribe->rested;
		} else if (changed & bit) {
			take_release(scribe, button);
		}
	}
	if (changed)
		look_note_input(scribe);
}
