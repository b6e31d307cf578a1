/* The verb window: what a person would do through a window manager. */
#include "xinput/sender.h"

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/text.h"

enum {
	/* _NET_MOVERESIZE_WINDOW: which numbers count, and that a user is asking. */
	WITH_POSITION = 3 << 8,
	WITH_SIZE = 3 << 10,
	FROM_USER = 2 << 12,
};

enum change { RAISE, MOVE, RESIZE, CLOSE };

static const char *const change_names[] = { "raise", "move", "resize", "close", NULL };

static void ask_for(struct sender *sender, enum change change, int first, int second)
{
	const struct window *target = sender->target;
	long to_manager = SubstructureRedirectMask | SubstructureNotifyMask;

	/* Requests place the corner of the border or frame; our callers place the client area. */
	if (change == MOVE) {
		first -= target->area.x - target->outline.x;
		second -= target->area.y - target->outline.y;
	}
	if (change == RAISE)
		XRaiseWindow(sender->display, target->id);
	else if (change == CLOSE)
		sender_message(sender, target, ATOM_WM_PROTOCOLS, 0,
		    (long[5]){ sender->scene.atoms[ATOM_WM_DELETE_WINDOW], CurrentTime });
	else if (target->managed)
		sender_message(sender, target, ATOM_NET_MOVERESIZE_WINDOW, to_manager,
		    (long[5]){
			NorthWestGravity | FROM_USER | (change == MOVE ? WITH_POSITION : WITH_SIZE),
			first, second, first, second });
	else if (change == MOVE)
		XMoveWindow(sender->display, target->id, first, second);
	else
		XResizeWindow(
		    sender->display, target->id, (unsigned int)first, (unsigned int)second);
}

static bool is_granted(const struct scene *scene, const struct window *window, enum change change,
    int first, int second)
{
	if (change == MOVE)
		return window->area.x == first && window->area.y == second;
	if (change == RESIZE)
		return window->area.width == first && window->area.height == second;
	return !target_next_cover(scene, window, window->area, NULL);
}

/* Reports where the window is now, which a manager or the program may have decided otherwise. */
static void read_back(struct sender *sender, enum change change, int first, int second)
{
	struct scene after = { .connection = sender->scene.connection, .watch = true };
	int64_t deadline = clock_now() + (sender->target->managed ? MANAGER_MS : 0);
	bool granted = false;
	XEvent event;

	do {
		scene_read(&after);
		for (struct window *window = after.windows; window < after.windows + after.count;
		     window++) {
			if (window->id != sender->target->id)
				continue;
			granted = is_granted(&after, window, change, first, second);
			json_merge(sender->result, window_json(window), WORDS("window_geometry"));
		}
	} while (!granted && sender_next_event(sender, deadline, &event));
	if (granted)
		json_set_string(sender->result, "delivery", "confirmed");
}

void verb_window(const struct arguments *arguments, const struct request *request)
{
	enum change change = RAISE;

	while (change < CLOSE && !text_equal(arguments->operands.items[0], change_names[change]))
		change++;
	int numbers[2] = { (int)json_integer(
			       request->parameters, change == MOVE ? "x" : "width", 0),
		(int)json_integer(request->parameters, change == MOVE ? "y" : "height", 0) };
	struct sender *sender = sender_open(arguments, request, 0);
	const struct window *target = sender->target;
	struct box moved = { numbers[0], numbers[1], target->area.width, target->area.height };

	/* Out of sight it could never be selected again. */
	if (change == MOVE &&
	    box_is_empty(box_intersect(moved, sender->scene.roots[target->screen].area)))
		die(EXIT_USAGE, "off-screen", "at %d,%d nothing of %s would be on the screen",
		    moved.x, moved.y, window_wording(target));
	if (change == CLOSE && !target->accepts_delete)
		die(EXIT_REFUSED, "unsupported",
		    "%s does not take requests to close; use its own keys", window_wording(target));
	sender_commit(sender);
	ask_for(sender, change, numbers[0], numbers[1]);
	sender_dispatch(sender);
	if (change != CLOSE)
		read_back(sender, change, numbers[0], numbers[1]);
	sender_finish(sender);
}
