#include "lib/x11/nodes.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/helper.h"
#include "lib/base/text.h"

enum { LARGEST_SCALE = 4 };

int nodes_socket(const struct arguments *arguments)
{
	return option_descriptor(arguments, "--a11y-fd", false);
}

cJSON *nodes_ask(int socket, char question)
{
	if (socket < 0)
		die(EXIT_REFUSED, "no-a11y",
		    "a role or name needs accessibility; start with --a11y");
	cJSON *answer = helper_ask(socket, &question, 1);
	const char *message = json_string(answer, "message");

	if (!cJSON_IsArray(json_get(answer, "nodes")))
		die(EXIT_REFUSED, "no-a11y", "cannot look for controls: %s",
		    message ? message : "the accessibility client gave no answer");
	return answer;
}

void nodes_require_whole(const cJSON *answer)
{
	if (json_true(answer, "truncated"))
		die(EXIT_REFUSED, "no-a11y",
		    "more than 20,000 controls or 100 levels of them are showing");
}

const char *nodes_absence(const cJSON *answer)
{
	json_each (node, json_get(answer, "nodes"))
		if (json_integer(node, "depth", 0) > 0)
			return NULL;
	if (json_integer(answer, "programs", 0) > 0)
		return "the program has joined the accessibility bus, and shows no controls there "
		       "yet";
	return "no program has joined the accessibility bus; Tk, SDL and xterm never do, Java "
	       "needs "
	       "libatk-wrapper-java-jni, and LibreOffice needs libreoffice-gtk3; mouse click "
	       "--text reads the screen instead";
}

cJSON *nodes_read_as(int socket, char question)
{
	cJSON *answer = nodes_ask(socket, question);

	nodes_require_whole(answer);
	cJSON *nodes = cJSON_DetachItemFromObjectCaseSensitive(answer, "nodes");

	cJSON_Delete(answer);
	return nodes;
}

cJSON *nodes_read(int socket)
{
	return nodes_read_as(socket, ASK_NODES);
}

cJSON *nodes_read_with_text(int socket)
{
	return nodes_read_as(socket, ASK_CONTENTS);
}

cJSON *nodes_try_read(int socket)
{
	const cJSON *answer = helper_ask(socket, &(char){ ASK_NODES }, 1);

	return json_true(answer, "truncated") ? NULL : json_get(answer, "nodes");
}

/* Unlike box_from_json(), it takes what lies far down a long page. */
static struct box far_box(const cJSON *object)
{
	enum { FARTHEST = 1 << 24 };
	int parts[4];

	for (size_t i = 0; i < LENGTH(parts); i++) {
		int64_t part = json_integer(object, WORDS("x", "y", "width", "height")[i], 0);

		parts[i] = llabs(part) <= FARTHEST ? (int)part : 0;
	}
	return (struct box){ parts[0], parts[1], parts[2], parts[3] };
}

static struct box on_screen(const cJSON *given, struct node_place place)
{
	struct box box = far_box(given);

	if (box_is_empty(box))
		return (struct box){ 0 };
	return (struct box){ place.x + place.scale * box.x, place.y + place.scale * box.y,
		place.scale * box.width, place.scale * box.height };
}

/* How well a top-level fits a window: 0 for not at all. Frames and shadows make it inexact. */
static int fit(const cJSON *top, int scale, const struct window *window)
{
	struct box extents =
		       on_screen(json_get(top, "extents"), (struct node_place){ .scale = scale }),
		   area = window->area;
	bool named = text_equal(window->title, json_string(top, "name"));
	bool alike = abs(extents.width - area.width) < area.width / 8 + 16 &&
	    abs(extents.height - area.height) < area.height / 4 + 16;

	/* Java gives no place for a frame. */
	if (box_is_empty(extents))
		return named && scale == 1;
	if (json_true(top, "relative"))
		return alike && window->role != ROLE_POPUP ?
		    1 + 2 * named + (extents.width == area.width) :
		    0;
	if (box_equal(area, extents) || box_equal(window->outline, extents))
		return 2 + named;
	return named && alike && !box_is_empty(box_intersect(area, extents));
}

/* The window may have a border of its own around what its toolkit counts from. */
static void find_origin(struct node_place *place, const cJSON *top)
{
	struct box extents = on_screen(json_get(top, "extents"), *place),
		   area = place->window->area;

	place->x = area.x + (area.width - extents.width) / 2 - extents.x;
	place->y = area.y + (area.height - extents.height) / 2 - extents.y;
}

/* If a popup has the size of the node's popover, that is where the popover really is. */
static void move_to_popup(struct node_place *place, const cJSON *node, const struct scene *scene)
{
	enum { MARGIN = 16 };
	struct box popover = on_screen(json_get(node, "popover"), *place);

	for (const struct window *window = scene->windows; window < scene->windows + scene->count;
	     window++) {
		struct box area = window->area;

		if (window->role != ROLE_POPUP || box_is_empty(popover) ||
		    abs(area.width - popover.width) > MARGIN * place->scale ||
		    abs(area.height - popover.height) > MARGIN * place->scale)
			continue;
		place->window = window;
		place->x += area.x + (area.width - popover.width) / 2 - popover.x;
		place->y += area.y + (area.height - popover.height) / 2 - popover.y;
		return;
	}
}

struct node_place node_locate(const cJSON *node, const struct scene *scene)
{
	const cJSON *top = json_get(node, "top_level");
	struct node_place place = { 0 };
	int best = 0;

	for (const struct window *window = scene->windows; window < scene->windows + scene->count;
	     window++) {
		for (int scale = 1; scale <= LARGEST_SCALE; scale++) {
			int score = fit(top, scale, window);

			if (score > best || (score == best && window != place.window))
				place = (struct node_place){ score > best ? window : NULL,
					.scale = scale };
			best = score > best ? score : best;
		}
	}
	if (!place.window)
		return (struct node_place){ 0 };
	if (json_true(top, "relative"))
		find_origin(&place, top);
	move_to_popup(&place, node, scene);
	place.box =
	    json_integer(node, "depth", 1) == 0 && !cJSON_IsObject(json_get(node, "extents")) ?
	    place.window->area :
	    on_screen(json_get(node, "extents"), place);
	place.clip = on_screen(json_get(node, "clip"), place);
	place.visible = box_is_empty(place.clip) ? place.box : box_intersect(place.box, place.clip);
	if (node_has_state(node, "offscreen")) {
		place.visible = (struct box){ 0 };
		return place;
	}
	/* Only a menu's items can lie outside their window. */
	if (box_is_empty(place.box) ||
	    (!json_true(node, "in_menu") &&
		box_is_empty(box_intersect(place.box, place.window->outline))))
		return (struct node_place){ 0 };
	return place;
}

struct list node_probe(int socket, const cJSON *node, struct node_place place, int x, int y)
{
	const char *question = format("%c%.*s %d,%d\n", ASK_AT_POINT, HANDLE_DIGITS,
	    json_string(json_get(node, "top_level"), "handle"), (x - place.x) / place.scale,
	    (y - place.y) / place.scale);

	return json_strings(json_get(helper_ask(socket, question, strlen(question)), "handles"));
}
