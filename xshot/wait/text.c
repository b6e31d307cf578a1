/* The condition --text: what the program says that it shows, or else what can be read there. */
#include "xshot/wait/reading.h"

#include <string.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/text.h"

enum { GRACE_MS = 30000, SECOND_LOOK_MS = 250, SEEN_LIMIT = 2000, SEEN_IN_MESSAGE = 200 };

static const char *wanted;
static unsigned int rule;
static bool unique, can_read;
static int64_t last_frame_at;

/* Of the last look. */
static struct testimony testimony;
static struct boxes places;
static size_t places_by_tree;
static bool unplaced; /* a control has the phrase, somewhere in a longer text */

static void prepare(struct waiter *waiter)
{
	wanted = json_string(waiter->parameters, "text");
	rule = json_true(waiter->parameters, "loose") ? LOOSE : 0;
	unique = option_given(waiter->arguments, "--unique");
	can_read = reading_prepare(waiter);
	if (!can_read && waiter->camera.a11y < 0)
		die(EXIT_REFUSED, "missing-dependency",
		    "--text needs a session started with --a11y, or after: sudo apt-get install "
		    "tesseract-ocr");
}

static bool holds_middle_of(struct box outer, struct box inner)
{
	return box_contains(outer, inner.x + inner.width / 2, inner.y + inner.height / 2);
}

/* A button and its label are one place, and so are two readings of a word. The smaller stands. */
static void add_place(struct box box)
{
	for (struct box *known = places.items; known < places.items + places.count; known++) {
		if (!holds_middle_of(*known, box) && !holds_middle_of(box, *known))
			continue;
		if (box.width * box.height < known->width * known->height)
			*known = box;
		return;
	}
	boxes_add(&places, box);
}

/* A control gives only its own box, and the middle of a long text is not where the words are. */
static void place_within(struct box control)
{
	bool placed = false;

	for (enum reading reading = 0; reading < READINGS; reading++) {
		struct findings found = words_find(reading_get(reading), wanted, rule | MISREAD);

		for (size_t i = 0; i < found.count; i++) {
			if (!holds_middle_of(control, found.items[i].box))
				continue;
			add_place(found.items[i].box);
			placed = true;
		}
		free(found.items);
	}
	unplaced |= !placed;
}

static void search_controls(struct pieces pieces)
{
	struct findings found = words_find(pieces, wanted, rule | SIDE_BY_SIDE);

	for (const struct finding *at = found.items; at < found.items + found.count; at++) {
		if (unique && !at->whole && json_string(at->source, "text"))
			place_within(at->box);
		else
			add_place(at->box);
	}
	free(found.items);
}

static void search_pixels(const struct waiter *waiter, enum reading reading)
{
	struct findings found = words_find(reading_get(reading), wanted, rule | MISREAD);

	for (size_t i = 0; i < found.count; i++)
		if (rule & LOOSE || !testimony_covers(&testimony, waiter, found.items[i].box))
			add_place(found.items[i].box);
	free(found.items);
}

static bool needs_reading(const struct waiter *waiter)
{
	return rule & LOOSE || !testimony_is_complete(&testimony, waiter);
}

/* Finds a place, or for --unique all of them. */
static void search(struct waiter *waiter)
{
	if (reading_turn_to(&waiter->watch.stillness.frame))
		last_frame_at = clock_now();
	testimony_free(&testimony);
	testimony = testimony_take(waiter);
	places.count = 0;
	unplaced = false;
	search_controls(testimony.shown);
	if (!places.count && !unplaced)
		search_controls(testimony.names);
	places_by_tree = places.count;
	for (enum reading reading = 0; reading < READINGS; reading++)
		if ((unique || !places.count) && needs_reading(waiter))
			search_pixels(waiter, reading);
	/* A tree may follow the pixels, with no X event to say so: look again, ever more rarely. */
	if (waiter->camera.a11y >= 0)
		waiter->next_look = 2 * clock_now() - last_frame_at + SECOND_LOOK_MS;
}

static void report(struct waiter *waiter)
{
	json_set_string(waiter->result, "found_by", places_by_tree ? "a11y" : "ocr");
	json_set_bool(waiter->result, "self_reported", places_by_tree > 0);
	waiter_report_match(waiter, places.items[0]);
}

static bool look(struct waiter *waiter)
{
	if (!waiter_shoot(waiter))
		return false;
	search(waiter);
	if (unique && places.count > 1)
		waiter_refuse_ambiguous(waiter, "ambiguous-text", format("\"%s\"", wanted), places);
	if (!places.count || unplaced)
		return false;
	report(waiter);
	return true;
}

/* Silence is no evidence, unless somebody could have spoken. */
static bool look_for_absence(struct waiter *waiter)
{
	if (!waiter_shoot(waiter))
		return true;
	search(waiter);
	return !places.count && (can_read || testimony_is_complete(&testimony, waiter));
}

static void add_seen(struct buffer *seen, struct pieces pieces)
{
	for (size_t i = 0; i < pieces.count && seen->length < SEEN_LIMIT; i++) {
		const char *text = pieces.items[i].text;

		buffer_append_string(seen, seen->length ? " " : "");
		buffer_append(seen, text, text_valid_length(text, strnlen(text, SEEN_LIMIT)));
	}
}

static const char *explain(struct waiter *waiter)
{
	struct buffer said = { 0 };

	add_seen(&said, testimony.shown);
	if (needs_reading(waiter))
		add_seen(&said, reading_get(AS_PRINT));
	const char *seen = buffer_string(&said);

	json_set_string(waiter->result, "seen", seen);
	if (unplaced)
		return format(
		    "had \"%s\" within a longer text, but %s where it is; name the control instead",
		    wanted, can_read ? "its pixels did not show" : "only tesseract could tell");
	waiter->summary = format("did not show \"%s\"", wanted);
	return format("%s; %s \"%.*s\"%s", waiter->summary,
	    needs_reading(waiter) ? "it showed" : "by its controls, it showed",
	    (int)text_valid_length(seen, MIN(said.length, SEEN_IN_MESSAGE)), seen,
	    said.length > SEEN_IN_MESSAGE ? " and more" : "");
}

static const char *explain_presence(struct waiter *waiter)
{
	if (!places.count)
		return "had no controls to ask, and tesseract is not installed";
	report(waiter);
	return format("still showed \"%s\", at %s", wanted,
	    box_wording(waiter_place(waiter, places.items[0])));
}

const struct condition text_condition = { "text", true, GRACE_MS, prepare, look, explain };
const struct condition text_gone_condition = { "gone", true, GRACE_MS, prepare, look_for_absence,
	explain_presence };
