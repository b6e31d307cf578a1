#include "script/replay/walk.h"

#include <string.h>

#include "lib/base/text.h"

const char *text_of(const cJSON *object, const char *key)
{
	const cJSON *value = json_get(object, key);

	return cJSON_IsString(value) ? value->valuestring :
				       json_compact(value ? value : json_text(NULL));
}

void walk_leave_out(const struct walk *walk, const char *why)
{
	derive_comment(walk->derivation,
	    format("Step %lld, %s, is left out: %s", (long long)walk->seq, walk->action, why));
	json_append(walk->derivation->skipped, cJSON_CreateNumber((double)walk->seq));
}

void add_option(struct list *words, const char *option, const cJSON *object, const char *key)
{
	if (json_get(object, key) && !cJSON_IsNull(json_get(object, key)))
		LIST_ADD(words, option, text_of(object, key));
}

void add_seconds(struct list *words, const char *option, int64_t milliseconds)
{
	LIST_ADD(words, option, format("%.10g", (double)milliseconds / 1000));
}

void add_box(struct list *words, const char *option, const cJSON *box)
{
	if (cJSON_IsObject(box))
		LIST_ADD(words, option,
		    format("%s,%s,%s,%s", text_of(box, "x"), text_of(box, "y"),
			text_of(box, "width"), text_of(box, "height")));
}

void add_boxes(struct list *words, const char *option, const cJSON *boxes)
{
	json_each (box, boxes)
		add_box(words, option, box);
}

static void add_recorded_option(
    struct list *words, const struct option_row *row, const cJSON *value)
{
	const char *text = cJSON_IsString(value) ? value->valuestring : json_compact(value);

	if (!row->value)
		list_add_if(words, cJSON_IsTrue(value), row->name);
	else if (row->form == SECONDS)
		add_seconds(words, row->name, value->valueint);
	else if (row->form == BOX)
		add_box(words, row->name, value);
	else if (row->form == BOXES)
		add_boxes(words, row->name, value);
	else if (row->form == TEXTS)
		json_each (item, value)
			list_add_option(words, row->name, cJSON_GetStringValue(item));
	else if (!text_equal(text, row->usual))
		LIST_ADD(words, row->name, text);
}

/* An id means nothing in another session, so the control is sought by what it turned out to be. */
static void add_control_found(struct list *words, const struct walk *walk)
{
	const cJSON *node = json_get(json_get(walk->ending, "result"), "node");

	if (!json_string(node, "name"))
		derive_lack(walk->derivation, "unsupported",
		    format("step %lld named a control by its id, and its name was not recorded",
			(long long)walk->seq));
	add_option(words, "--role", node, "role");
	add_option(words, "--name", node, "name");
	add_option(words, "--nth", node, "nth");
}

void add_recorded(struct list *words, const struct walk *walk, enum verb verb, const char *word)
{
	if (json_get(json_get(walk->parameters, "node"), "id"))
		add_control_found(words, walk);
	each_option (row, UINT64_C(1) << verb) {
		const cJSON *value = parameter_of(row, walk->parameters);

		if (value && !cJSON_IsNull(value) && row->replay == AS_RECORDED &&
		    row->route != TOOL_ONLY && option_applies(row, word))
			add_recorded_option(words, row, value);
	}
}

static const char *exact_title(const char *title)
{
	struct buffer pattern = { 0 };

	buffer_append_string(&pattern, "^");
	for (; *title; title++) {
		if (strchr(".[]()*+?{}|^$\\", *title))
			buffer_append_string(&pattern, "\\");
		buffer_append(&pattern, title, 1);
	}
	buffer_append_string(&pattern, "$");
	return pattern.data;
}

/* An id means nothing in another session, so such a window is sought by its kind, and its title if
 * need be. */
static struct list target_words(const struct walk *walk)
{
	const cJSON *target = json_get(walk->entry, "target"),
		    *sought = json_get(walk->parameters, "selection");
	const char *title = json_string(target, "title");
	struct list words = { 0 };

	if (text_equal(json_string(target, "kind"), "root"))
		list_add(&words, "--root");
	if (json_integer(json_get(target, "geometry"), "screen", 0))
		add_option(&words, "--screen-number", json_get(target, "geometry"), "screen");
	if (json_get(sought, "id") && cJSON_IsObject(target)) {
		add_option(&words, "--window-kind", target, "kind");
		if (title && *title &&
		    json_integer(json_get(walk->entry, "result"), "others_of_kind", 1))
			LIST_ADD(&words, "--title", exact_title(title));
		return words;
	}
	add_option(&words, "--window-kind", sought, "kind");
	add_option(&words, "--title", sought, "title");
	return words;
}

struct list walk_begin(struct walk *walk, const char *const *verb)
{
	struct list target = target_words(walk), words = { 0 }, wait = { 0 };
	const char *key = format("%s %s", text_of(json_get(walk->entry, "target"), "id"),
	    text_of(json_get(walk->parameters, "selection"), "title"));

	list_add(&wait, "wait");
	list_extend(&wait, target.items);
	if (!text_equal(key, walk->last_target) && !text_is_among("wait", verb) &&
	    !json_get(walk->parameters, "node") && !text_is_among("--root", wait.items))
		derive_line(walk->derivation, walk->seq, wait.items);
	walk->last_target = key;
	list_extend(&words, verb);
	list_extend(&words, target.items);
	return words;
}

const cJSON *entry_following(const cJSON *entry)
{
	for (entry = entry->next; entry; entry = entry->next)
		if (text_equal(json_string(entry, "phase"), "intent") ||
		    text_is_among(json_string(entry, "action"), WORDS("screenshot", "wait")))
			break;
	return entry;
}
