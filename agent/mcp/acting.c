/* The tools that send input. */
#include "agent/mcp/uses.h"

#include <string.h>

#include "agent/mcp/options.h"
#include "lib/base/text.h"

enum { CLIPBOARD_SHOWN = 20000 };

/* Those of mouse that go with only some of its actions. */
static const char *const *const mouse_arguments[] = {
	[MOVE] = NULL,
	[CLICK] = WORDS("button", "count"),
	[DRAG] = WORDS("button", "to_x", "to_y"),
	[SCROLL] = WORDS("direction", "count"),
	[DOWN] = WORDS("button"),
	[UP] = WORDS("button"),
};

bool use_type(struct screen *screen, struct fields *fields, struct answer *answer)
{
	const char *text = field_text(fields, "text", true);
	struct list options = option_words(VERB_TYPE, NULL, fields);

	return answer_accepts(answer, fields) && screen_type(screen, text, options.items, answer);
}

bool use_key(struct screen *screen, struct fields *fields, struct answer *answer)
{
	const char *keys = field_text(fields, "keys", true);
	int count = field_whole(fields, "repeat", 1, MOST_REPEATS, 1);

	return answer_accepts(answer, fields) && screen_keys(screen, keys, count, answer);
}

static void add_point(
    struct gesture *gesture, struct fields *fields, const char *x, const char *y, bool required)
{
	if (required || field(fields, x) || field(fields, y))
		gesture->points[gesture->point_count++] =
		    (struct point){ field_whole(fields, x, -INT16_MAX, INT16_MAX, REQUIRED),
			    field_whole(fields, y, -INT16_MAX, INT16_MAX, REQUIRED) };
}

static bool use_control(struct screen *screen, const struct gesture *gesture, struct fields *fields,
    struct answer *answer)
{
	struct list words = gesture->options;

	if (gesture->motion > CLICK || gesture->point_count)
		fields_refuse(fields,
		    "a control or a \"text\" takes the place of x and y, for move and click");
	/* A control is found afresh, wherever it is now. */
	fields_fit(fields, "a control", WORDS("picture"), NULL);
	if (gesture->motion == CLICK)
		LIST_ADD(&words, "--button", format("%d", gesture->button), "--count",
		    format("%d", gesture->count));
	list_add(&words, gesture->motion == CLICK ? "click" : "move");
	return answer_accepts(answer, fields) &&
	    screen_send_aimed(screen, "mouse", words.items, NULL, answer);
}

bool use_mouse(struct screen *screen, struct fields *fields, struct answer *answer)
{
	const char *const *directions = WORDS("up", "down", "left", "right");
	const char *const *actions = WORDS("move", "click", "drag", "scroll", "down", "up");
	enum motion motion = (enum motion)field_choice(fields, "action", actions, CLICK);
	struct gesture gesture = { motion,
		.button = 1 + field_choice(fields, "button", WORDS("left", "middle", "right"), 0),
		.count = field_whole(fields, "count", 1, MOST_REPEATS, 1),
		.options = option_words(VERB_MOUSE, actions[motion], fields) };

	if (motion >= DOWN && (field(fields, "x") || field(fields, "y")))
		fields_refuse(fields, "down and up act where the pointer is; move it first");
	fields_fit(fields,
	    field(fields, "action") ? actions[motion] : "click, which is the \"action\" by default",
	    WORDS("to_x", "to_y", "button", "count", "direction"), mouse_arguments[motion]);
	add_point(&gesture, fields, "x", "y", false);
	if (fields_name_control(fields) || field(fields, "text"))
		return use_control(screen, &gesture, fields, answer);
	if (motion == MOVE && !gesture.point_count)
		fields_refuse(fields, "move needs \"x\" and \"y\", or a control");
	if (motion == DRAG)
		add_point(&gesture, fields, "to_x", "to_y", true);
	if (motion == SCROLL)
		gesture.direction = directions[field_choice(fields, "direction", directions, -1)];
	return answer_accepts(answer, fields) && screen_gesture(screen, &gesture, answer);
}

/* A distance in the model's pixels, as a word for xwitness in the screen's. */
static const char *native_length(
    struct fields *fields, const char *key, int least, int native, int shown)
{
	int64_t length = field_whole(fields, key, least, INT16_MAX, REQUIRED);

	return format("%d", (int)((length * native + (length < 0 ? -shown : shown) / 2) / shown));
}

bool use_window(struct screen *screen, struct fields *fields, struct answer *answer)
{
	enum { MOVE_IT, RESIZE_IT };
	const char *const *actions = WORDS("move", "resize", "raise", "close");
	const char *const *const pairs[] = { WORDS("x", "y"), WORDS("width", "height"), NULL,
		NULL };
	const struct view *view = &screen->view;
	int action = field_choice(fields, "action", actions, -1);
	int least = action == MOVE_IT ? -INT16_MAX : 1;
	struct list words = option_words(VERB_WINDOW, actions[action], fields);

	fields_fit(fields, actions[action], WORDS("x", "y", "width", "height"), pairs[action]);
	if (!field(fields, "id") == !field(fields, "title"))
		fields_refuse(fields, "give exactly one of \"id\" and \"title\"");
	if (field(fields, "id"))
		LIST_ADD(&words, "--window",
		    format("%d", field_whole(fields, "id", 1, INT32_MAX, REQUIRED)));
	list_add_option(&words, "--title", field_word(fields, "title"));
	LIST_ADD(&words, "--", actions[action]);
	if (action <= RESIZE_IT) {
		list_add(&words,
		    native_length(
			fields, pairs[action][0], least, view->native.width, view->shown.width));
		list_add(&words,
		    native_length(
			fields, pairs[action][1], least, view->native.height, view->shown.height));
	}
	return answer_accepts(answer, fields) &&
	    (action > RESIZE_IT || screen_has_kept_size(screen, answer)) &&
	    screen_send_aimed(screen, "window", words.items, NULL, answer);
}

static bool get_clipboard(const struct screen *screen, struct answer *answer)
{
	struct called got =
	    call("xwitness", WORDS("clipboard", "--session", screen->session, "get"), NULL, true);

	if (!answer_take(got, answer))
		return false;
	const char *text = text_repair(buffer_string(&got.bytes), got.bytes.length);
	size_t length = strlen(text),
	       shown = text_valid_length(text, strnlen(text, CLIPBOARD_SHOWN));

	answer->text = format("%s%s", untrusted(format("%.*s", (int)shown, text)),
	    shown < length ? format("\nand %zu more bytes", length - shown) : "");
	return true;
}

bool use_clipboard(struct screen *screen, struct fields *fields, struct answer *answer)
{
	bool sets = field_choice(fields, "action", WORDS("get", "set"), -1) == 1;
	struct buffer marked = { 0 };

	if (!sets) {
		fields_fit(fields, "get", WORDS("text"), NULL);
		return answer_accepts(answer, fields) && get_clipboard(screen, answer);
	}
	/* One mark is dropped on reading, so any that the text has stays. */
	buffer_append_string(&marked, BYTE_ORDER_MARK);
	buffer_append_string(&marked, field_text(fields, "text", true));
	return answer_accepts(answer, fields) &&
	    screen_run(screen, "clipboard", WORDS("--file", "-", "set"), &marked, answer);
}
