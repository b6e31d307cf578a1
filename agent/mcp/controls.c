/* The tools that list controls, act on one by its name, and wait for one. */
#include "agent/mcp/uses.h"

#include <stdio.h>
#include <string.h>

#include "agent/mcp/options.h"
#include "lib/base/text.h"
#include "lib/command/command.h"

/* A token is taken for three bytes, which is cautious for ids and quoted names. */
enum { USUAL_TOKENS = 2000, FEWEST_TOKENS = 100, MOST_TOKENS = 20000, BYTES_A_TOKEN = 3 };
enum { MOST_MENU_ITEMS = 16 };

static char *describe(const struct screen *screen, const cJSON *node)
{
	struct list states = json_strings(json_get(node, "states")), words = { 0 };
	const cJSON *extents = json_get(node, "extents");
	struct point middle = shown_at(screen, extents, 1);

	LIST_ADD(&words, text_inert(json_string(node, "id")), text_inert(json_string(node, "role")),
	    quoted(json_string(node, "name")));
	if (json_string(node, "value"))
		LIST_ADD(&words, "=", quoted(json_string(node, "value")));
	if (cJSON_IsObject(extents))
		list_add(&words, format("at %d,%d", middle.x, middle.y));
	list_add_if(&words, states.count, list_join(&states, ","));
	return list_join(&words, " ");
}

/* FNV-1a. It only tells whether a line is the one that the model has seen. */
static uint64_t fingerprint(const char *line)
{
	uint64_t sum = 14695981039346656037U;

	for (; *line; line++)
		sum = (sum ^ (unsigned char)*line) * 1099511628211U;
	return sum;
}

/* Its place among those that the model has been shown; their count if it is not there. */
static size_t place_of(const struct screen *screen, const char *id)
{
	size_t place = 0;

	while (place < screen->control_count && !text_equal(screen->controls[place].id, id))
		place++;
	return place;
}

struct listing {
	struct list lines;
	size_t room, left_out; /* bytes, and lines */
};

static bool add_if_room(struct listing *listing, const char *line)
{
	if (listing->left_out || strlen(line) >= listing->room) {
		listing->left_out++;
		return false;
	}
	listing->room -= strlen(line) + 1;
	list_add(&listing->lines, line);
	return true;
}

static void list_gone(struct screen *screen, const cJSON *nodes, struct listing *listing)
{
	struct list present = { 0 };

	json_each (node, nodes)
		list_add(&present, json_string(node, "id"));
	list_sort(&present);
	for (size_t i = screen->control_count; i-- > 0;)
		if (!list_sorted_contains(&present, screen->controls[i].id) &&
		    add_if_room(listing, format("%s has gone", screen->controls[i].id)))
			screen->controls[i] = screen->controls[--screen->control_count];
}

static void list_unseen(
    struct screen *screen, const cJSON *node, const char *line, struct listing *listing)
{
	size_t place = place_of(screen, json_string(node, "id"));
	struct shown_control *control = &screen->controls[place];

	if ((place < screen->control_count && control->line == fingerprint(line)) ||
	    !add_if_room(listing, line) || place == CONTROLS_KEPT)
		return;
	snprintf(control->id, sizeof(control->id), "%s", json_string(node, "id"));
	control->line = fingerprint(line);
	screen->control_count += place == screen->control_count;
}

bool use_accessibility(struct screen *screen, struct fields *fields, struct answer *answer)
{
	const char *wanted = field_text(fields, "contains", false);
	bool only_changes = field_truth(fields, "changes");
	struct listing listing = { .room = BYTES_A_TOKEN *
		    (size_t)field_whole(
			fields, "tokens", FEWEST_TOKENS, MOST_TOKENS, USUAL_TOKENS) };

	if (!answer_accepts(answer, fields) ||
	    !screen_run(screen, "a11y", WORDS("tree"), NULL, answer))
		return false;
	const cJSON *nodes = json_get(answer->said, "nodes");

	if (!only_changes)
		screen->control_count = 0;
	list_gone(screen, nodes, &listing);
	json_each (node, nodes) {
		const char *line = describe(screen, node);

		if (!wanted || strcasestr(line, wanted))
			list_unseen(screen, node, line, &listing);
	}
	if (listing.lines.count)
		answer->text = format("%s%s", untrusted(list_join(&listing.lines, "\n")),
		    listing.left_out ?
			format("\nand %zu more; call again with \"changes\" for them",
			    listing.left_out) :
			"");
	else if (json_string(answer->said, "why_empty"))
		answer->text = "The program lists no controls. Use screenshot.";
	else
		answer->text =
		    only_changes ? "No control has changed." : "No such control is showing.";
	return true;
}

/* Says how the control was left. */
static bool run_on_control(struct screen *screen, const char *verb, struct list words,
    const struct buffer *input, struct answer *answer)
{
	screen->settled = false;
	if (!screen_run(screen, verb, words.items, input, answer))
		return false;
	if (json_get(answer->said, "node"))
		answer->text =
		    format("OK\n%s", untrusted(describe(screen, json_get(answer->said, "node"))));
	return true;
}

bool use_fill(struct screen *screen, struct fields *fields, struct answer *answer)
{
	struct list words = option_words(VERB_FILL, NULL, fields);
	const char *text = field_text(fields, "text", true);
	struct buffer marked = { 0 };

	if (!answer_accepts(answer, fields))
		return false;
	/* One mark is dropped on reading, so any that the text has stays. */
	buffer_append_string(&marked, format(BYTE_ORDER_MARK "%s", text));
	LIST_ADD(&words, "--file", "-");
	return run_on_control(screen, "fill", words, &marked, answer);
}

bool use_choose(struct screen *screen, struct fields *fields, struct answer *answer)
{
	struct list words = option_words(VERB_CHOOSE, NULL, fields);

	field_text(fields, "option", true);
	LIST_ADD(&words, "--", field_word(fields, "option"));
	return answer_accepts(answer, fields) &&
	    run_on_control(screen, "choose", words, NULL, answer);
}

bool use_check(struct screen *screen, struct fields *fields, struct answer *answer)
{
	struct list words = option_words(VERB_CHECK, NULL, fields);

	return answer_accepts(answer, fields) &&
	    run_on_control(screen, "check", words, NULL, answer);
}

bool use_menu(struct screen *screen, struct fields *fields, struct answer *answer)
{
	const cJSON *given = field(fields, "items");
	struct list items = json_strings(given), words = { 0 };

	if (!cJSON_IsArray(given) || !items.count || items.count > MOST_MENU_ITEMS ||
	    items.count != (size_t)cJSON_GetArraySize(given))
		fields_refuse(fields, "\"items\" must be a list of 1 to %d names", MOST_MENU_ITEMS);
	list_add(&words, "--");
	list_extend(&words, items.items);
	return answer_accepts(answer, fields) &&
	    run_on_control(screen, "menu", words, NULL, answer);
}

bool fields_name_control(const struct fields *fields)
{
	each_option (row, FOR(CHECK))
		if (row->key && text_starts_with(row->key, "node.") &&
		    field(fields, argument_name(row)))
			return true;
	return false;
}

bool use_wait_for_control(struct screen *screen, struct fields *fields, struct answer *answer)
{
	struct list words = option_words(VERB_CONTROL_WAIT, NULL, fields);

	if (!fields_name_control(fields))
		fields_refuse(fields, "name a control, with \"role\", \"name\" or \"node\"");
	LIST_ADD(&words, "--timeout",
	    format("%.3f", field_number(fields, "timeout", 0, LONGEST_WAIT_SECONDS, 30)));
	return answer_accepts(answer, fields) &&
	    run_on_control(screen, "wait", words, NULL, answer);
}
