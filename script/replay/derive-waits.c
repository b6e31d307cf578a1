/* Recorded pictures and waits, as what a replay is to wait for. */
#include "script/replay/walk.h"

#include <string.h>
#include <sys/param.h>

#include "lib/base/clock.h"
#include "lib/base/digest.h"
#include "lib/base/text.h"

/* A picture is waited for as long as usual, and as long again as it took at first. */
enum { USUAL_MS = 10000, LONGEST_MS = 3600000 };

/* The caller's, and what the step before this picture allowed for itself. */
static void add_allowances(const struct walk *walk, struct list *words, bool tolerant)
{
	const struct arguments *arguments = walk->derivation->arguments;
	int64_t took = clock_of_utc(json_string(walk->entry, "time")) - walk->last_input;

	add_boxes(words, "--ignore", json_get(walk->last_parameters, "ignore"));
	if (tolerant && json_integer(walk->last_parameters, "tolerance", 0) &&
	    !json_get(walk->last_parameters, "images"))
		add_option(words, "--tolerance", walk->last_parameters, "tolerance");
	if (took > USUAL_MS / 2)
		add_seconds(words, "--timeout", (USUAL_MS + MIN(took, LONGEST_MS)) / 1000 * 1000);
	for (size_t i = 0; i < arguments->use_count; i++)
		if (text_is_among(arguments->uses[i].name, WORDS("--ignore", "--timeout")) ||
		    (tolerant && text_equal(arguments->uses[i].name, "--tolerance")))
			LIST_ADD(words, arguments->uses[i].name, arguments->uses[i].value);
}

/* What a failure happened to see is no goal. */
static bool shows_a_failure(const struct walk *walk, const char *label)
{
	return (text_equal(label, "timeout") &&
		   text_equal(json_string(walk->entry->prev, "error"), "timeout")) ||
	    (text_equal(label, "failure") &&
		json_get(json_get(walk->entry->next, "parameters"), "line"));
}

void derive_picture(struct walk *walk)
{
	const char *path = evidence_picture(walk->derivation->evidence, walk->entry);
	const char *digest = text_of(json_get(walk->entry, "result"), "pixel_sha256");
	const char *label = strchr(text_of(json_get(walk->entry, "screenshot"), "name"), '-');

	if (!label || shows_a_failure(walk, label + 1) || !digest_is_valid(digest))
		return;
	/* A digest cannot leave anything out. Where the step before had to, that step is the check.
	 */
	if (!path && json_get(walk->last_parameters, "ignore")) {
		walk_leave_out(walk, "its picture is not kept");
		return;
	}
	struct list words = walk_begin(walk, WORDS("expect", "image", path ? path : digest));

	add_box(&words, "--region", json_get(walk->parameters, "region"));
	add_recorded(&words, walk, VERB_SCREENSHOT, NULL);
	add_allowances(walk, &words, path);
	LIST_ADD(&words, "--label", label + 1);
	derive_line(walk->derivation, walk->seq, words.items);
	walk->derivation->pictures++;
}

void derive_guest_wait(const struct walk *walk, const char *condition)
{
	struct list words = { 0 };

	LIST_ADD(&words, "wait");
	list_add_if(&words, text_equal(condition, "exit"), "--exit");
	add_recorded(&words, walk, VERB_GUEST_WAIT, NULL);
	add_option(
	    &words, text_equal(condition, "log") ? "--log" : "--text", walk->parameters, "text");
	add_option(&words, "--sha256", json_get(walk->entry, "result"), "sha256");
	add_seconds(
	    &words, "--timeout", json_integer(walk->parameters, "timeout_ms", WAIT_TIMEOUT_MS));
	derive_line(walk->derivation, walk->seq, words.items);
}

/* Whether the picture that follows is a better thing to wait for. */
static bool yields_to_picture(const struct walk *walk, const char *condition)
{
	const cJSON *next = entry_following(walk->entry);

	return text_equal(json_string(next, "action"), "screenshot") &&
	    (text_is_among(condition, WORDS("seconds", "changed-from")) ||
		(text_equal(condition, "same-as") &&
		    evidence_picture(walk->derivation->evidence, next)));
}

static void derive_control_wait(struct walk *walk)
{
	struct list words = walk_begin(walk, WORDS("wait"));

	add_recorded(&words, walk, VERB_CONTROL_WAIT, NULL);
	add_seconds(
	    &words, "--timeout", json_integer(walk->parameters, "timeout_ms", WAIT_TIMEOUT_MS));
	derive_line(walk->derivation, walk->seq, words.items);
}

/* The pictures that a wait was given are not in the record, but the digest of what it found is. */
void derive_wait(struct walk *walk, const char *condition)
{
	const cJSON *result = json_get(walk->entry, "result"), *anchor = json_get(result, "anchor");
	int64_t duration = json_integer(walk->parameters, "duration_ms", 0),
		limit = json_integer(walk->parameters, "timeout_ms", 0);
	/* What it found may have been there only for an instant, so it is given about its time. */
	bool fleeting = text_equal(condition, "changed-from");
	const char *given = option_value(walk->derivation->arguments, "--timeout", NULL);

	if (text_equal(condition, "outline")) {
		walk_leave_out(walk, "its outline is not kept");
		return;
	}
	/* That an id of another session has gone says nothing. */
	if (text_equal(condition, "control")) {
		if (!json_get(json_get(walk->parameters, "node"), "id") || json_get(result, "node"))
			derive_control_wait(walk);
		return;
	}
	if (yields_to_picture(walk, condition))
		return;
	struct list words = walk_begin(walk, fleeting ? WORDS("try", "wait") : WORDS("wait"));

	if (text_is_among(condition, WORDS("seconds", "stable-for")))
		add_seconds(&words, format("--%s", condition), duration);
	else if (anchor || fleeting || text_equal(condition, "same-as"))
		add_option(&words, "--same-as", anchor ? anchor : result, "pixel_sha256");
	else if (text_is_among(condition, WORDS("any", "gone")))
		list_add(&words, format("--%s", condition));
	add_recorded(&words, walk, VERB_WAIT, NULL);
	/* A record that does not say is of a release in which every text matched loosely. */
	list_add_if(&words,
	    json_get(walk->parameters, "text") && !json_get(walk->parameters, "loose"), "--loose");
	add_box(&words, "--region", anchor ? anchor : json_get(walk->parameters, "region"));
	if (!anchor && !fleeting)
		add_boxes(&words, "--ignore", json_get(walk->parameters, "ignore"));
	if (fleeting)
		add_seconds(&words, "--timeout",
		    2 * MIN(json_integer(result, "waited_ms", 0), LONGEST_MS) + 1000);
	else if (given && !duration)
		LIST_ADD(&words, "--timeout", given);
	else if (limit > WAIT_TIMEOUT_MS + duration)
		add_seconds(&words, "--timeout", limit);
	derive_line(walk->derivation, walk->seq, words.items);
}
