/* Giving script-record the lines, with the waits that let them be played at any speed. */
#include "trace/scribe/scribe.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

#define REST_SECONDS "0.3"

/* A picture follows its line as a PNG. */
static void give(struct list words, const struct picture *picture)
{
	struct buffer png = picture && picture->rgb ? png_encode(picture) : (struct buffer){ 0 };
	cJSON *line = json_object();

	json_set_strings(line, "words", &words);
	json_set_integer(line, "png_bytes", (int64_t)png.length);
	json_print(line);
	if (!write_all(STDOUT_FILENO, png.data, png.length))
		die_system("cannot give a picture");
	cJSON_Delete(line);
	free(png.data);
}

static void give_wait(const char *const *condition, const struct place *place)
{
	struct list words = { 0 };

	list_add(&words, "wait");
	list_extend(&words, condition);
	list_extend(&words, place->words.items);
	give(words, NULL);
}

static bool has_words(const struct place *place)
{
	return place->words.count && !place->is_root;
}

/* Another window of the same description may have taken its place. */
static bool is_gone(const struct scribe *scribe, const struct place *place)
{
	const char *words = list_join(&place->words, " ");

	for (size_t i = 0; i < scribe->scene.count; i++) {
		const struct window *window = &scribe->scene.windows[i];
		struct list others = name_window(&scribe->scene, window);

		if (window->id == place->id || text_equal(list_join(&others, " "), words) ||
		    (place->words.count == 2 && text_equal(window->kind, place->words.items[1])))
			return false;
	}
	return true;
}

/* With a fresh look, before the next line is drafted. */
static void await_departure(struct scribe *scribe)
{
	if (!scribe->fresh || !has_words(&scribe->addressed) ||
	    !is_gone(scribe, &scribe->addressed))
		return;
	give_wait(WORDS("--gone"), &scribe->addressed);
	scribe->addressed = (struct place){ 0 };
}

/* The window's options go before any operand that could be taken for an option. */
void lines_write(struct scribe *scribe, const struct draft *draft)
{
	const struct place *place = &draft->place;
	size_t end = 0;
	struct list words = { 0 };

	if (!draft->by_locator && has_words(place) && place->id != scribe->addressed.id)
		give_wait(NULL, place);
	if (draft->needs_rest)
		give_wait(WORDS("--stable-for", REST_SECONDS), place);
	while (end < draft->words.count && !text_equal(draft->words.items[end], "--"))
		list_add(&words, draft->words.items[end++]);
	if (draft->kind == DRAFT_CLICK && draft->count > 1)
		LIST_ADD(&words, "--count", format("%d", draft->count));
	if (!draft->by_locator)
		list_extend(&words, place->words.items);
	bool guarded = false;

	for (size_t i = end + 1; i < draft->words.count; i++)
		guarded |= *draft->words.items[i] == '-';
	if (end < draft->words.count)
		list_extend(&words, draft->words.items + end + !guarded);
	give(words, &draft->picture);
	/* A menu's popup has no name, and is gone before its item takes effect. */
	if (!draft->by_locator || place->words.count != 2)
		scribe->addressed = *place;
}

/* The field, if what was typed is all that it now holds; or NULL. */
static const cJSON *find_filled(const struct scribe *scribe, struct draft *draft)
{
	json_each (node, scribe->fresh && draft->handle ? scribe->nodes : NULL)
		if (text_starts_with(json_string(node, "id"), draft->handle) &&
		    text_equal(json_string(node, "value"), buffer_string(&draft->text)))
			return node;
	return NULL;
}

static void write_text(struct scribe *scribe, struct draft *draft)
{
	struct list locator =
	    name_node(scribe->nodes, draft->secret ? NULL : find_filled(scribe, draft));

	if (locator.count) {
		list_add(&draft->words, "fill");
		list_extend(&draft->words, locator.items);
		draft->by_locator = true;
	} else {
		list_add(&draft->words, "type");
		if (scribe->prelude.kind)
			lines_write(scribe, &scribe->prelude);
	}
	if (draft->secret)
		list_add(&draft->words, "--secret");
	else
		LIST_ADD(&draft->words, "--", buffer_string(&draft->text));
	if (draft->secret || draft->text.length || locator.count)
		lines_write(scribe, draft);
}

static void write_window(struct scribe *scribe, struct draft draft, const char *const *words)
{
	list_add(&draft.words, "window");
	list_extend(&draft.words, words);
	lines_write(scribe, &draft);
}

/*
 * A manager's frame is its own affair, so the script has what became of the window. One that is
 * asked to close either goes, or opens another to ask about unsaved work.
 */
static void write_frame(struct scribe *scribe, const struct draft *draft)
{
	const struct window *window = scribe->fresh ? look_find(scribe, draft->place.id) : NULL;
	struct box old = draft->place.area, new = window ? window->area : old;

	if (window && (new.x != old.x || new.y != old.y))
		write_window(scribe, *draft,
		    WORDS("move", "--", format("%d", window->outline.x),
			format("%d", window->outline.y)));
	if (new.width != old.width || new.height != old.height)
		write_window(scribe, *draft,
		    WORDS("resize", format("%d", new.width), format("%d", new.height)));
	if (box_equal(old, new))
		write_window(scribe, *draft,
		    WORDS(
			!window || scribe->scene.count > (size_t)draft->count ? "close" : "raise"));
}

void lines_flush(struct scribe *scribe)
{
	struct draft draft = scribe->draft;

	scribe->draft = (struct draft){ .kind = NO_DRAFT };
	if (draft.kind == DRAFT_SCROLL)
		list_add(&draft.words, format("%d", draft.count));
	if (draft.kind == DRAFT_TEXT)
		write_text(scribe, &draft);
	else if (draft.kind == DRAFT_FRAME)
		write_frame(scribe, &draft);
	else if (draft.kind)
		lines_write(scribe, &draft);
	scribe->prelude = (struct draft){ .kind = NO_DRAFT };
	free(draft.picture.rgb);
	await_departure(scribe);
}

void lines_conclude(struct scribe *scribe)
{
	bool acted = scribe->draft.kind != NO_DRAFT;
	struct place screen = look_place(scribe, &scribe->scene.roots[scribe->choice.screen]);

	lines_flush(scribe);
	if (acted && scribe->rested)
		give_wait(WORDS("--stable-for", REST_SECONDS), &screen);
}
