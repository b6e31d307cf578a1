/*
 * The log's actions as lines. Every word that comes from the record is an option's value, or
 * follows
 * --, so none can become an option.
 */
#include "launch/script/derive.h"

#include <string.h>
#include <sys/param.h>

#include "launch/script/words.h"
#include "lib/clock.h"
#include "lib/digest.h"
#include "lib/text.h"

/* A pause this long before the next input was someone's wait for the program. */
enum { PAUSE_MS = 200 };
/* A picture is waited for as long as usual, and as long again as it took at first. */
enum { USUAL_MS = 10000, LONGEST_MS = 3600000 };

struct walk {
	struct derivation *derivation;
	const cJSON *entry, *parameters;
	const cJSON *ending; /* the outcome of an intent; or the observation itself */
	const char *action;
	int64_t seq, last_input;
	const cJSON *last_parameters;
	const char *last_target; /* its id, and the title by which it was sought */
};

static const char *text_of(const cJSON *object, const char *key)
{
	const cJSON *value = json_get(object, key);

	return cJSON_IsString(value) ? value->valuestring :
				       json_compact(value ? value : json_text(NULL));
}

static void leave_out(const struct walk *walk, const char *why)
{
	derive_comment(walk->derivation,
	    format("Step %lld, %s, is left out: %s", (long long)walk->seq, walk->action, why));
	json_append(walk->derivation->skipped, cJSON_CreateNumber((double)walk->seq));
}

static void add_option(struct list *words, const char *option, const cJSON *object, const char *key)
{
	if (json_get(object, key) && !cJSON_IsNull(json_get(object, key)))
		LIST_ADD(words, option, text_of(object, key));
}

static void add_seconds(struct list *words, const char *option, int64_t milliseconds)
{
	LIST_ADD(words, option, format("%.10g", (double)milliseconds / 1000));
}

static void add_box(struct list *words, const char *option, const cJSON *box)
{
	if (cJSON_IsObject(box))
		LIST_ADD(words, option,
		    format("%s,%s,%s,%s", text_of(box, "x"), text_of(box, "y"),
			text_of(box, "width"), text_of(box, "height")));
}

static void add_boxes(struct list *words, const char *option, const cJSON *boxes)
{
	json_each (box, boxes)
		add_box(words, option, box);
}

static const char *exact_title(const char *title)
{
	struct buffer pattern = { 0 };

	buffer_append_string(&pattern, "^");
	for (; *title; title++) {
		buffer_append(&pattern, "\\", strchr(".[]()*+?{}|^$\\", *title) != NULL);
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
		LIST_ADD(&words,
		    title && *title &&
			    json_integer(json_get(walk->entry, "result"), "others_of_kind", 1) ?
			"--title" :
			NULL,
		    exact_title(title ? title : ""));
		return words;
	}
	add_option(&words, "--window-kind", sought, "kind");
	add_option(&words, "--title", sought, "title");
	return words;
}

/* Begins a command on the entry's window, after a wait for that if it is another than the last. */
static struct list begin(struct walk *walk, const char *const *verb)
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

static void add_operands(struct list *words, const char *const *operands)
{
	for (const char *const *operand = operands; operand && *operand; operand++) {
		if (**operand == '-') {
			list_add(words, "--");
			break;
		}
	}
	list_extend(words, operands);
}

/* The next entry that is neither an outcome nor a bystander's. */
static const cJSON *following(const cJSON *entry)
{
	for (entry = entry->next; entry; entry = entry->next)
		if (text_equal(json_string(entry, "phase"), "intent") ||
		    text_is_among(json_string(entry, "action"), WORDS("screenshot", "wait")))
			break;
	return entry;
}

static void add_settling(const struct walk *walk, struct list *words)
{
	const cJSON *settle = json_get(walk->parameters, "settle"), *next = following(walk->entry);
	bool paused = text_equal(json_string(next, "phase"), "intent") &&
	    clock_of_utc(json_string(next, "time")) -
		    clock_of_utc(json_string(walk->ending, "time")) >
		PAUSE_MS;

	if (!settle && !paused)
		return;
	list_add(words, "--try-settle");
	if (json_integer(settle, "for_ms", PAUSE_MS) != PAUSE_MS)
		add_seconds(words, "--settle-for", json_integer(settle, "for_ms", 0));
	if (!settle || !json_true(json_get(walk->ending, "result"), "settled"))
		add_seconds(words, "--settle-timeout", json_integer(settle, "timeout_ms", 3000));
	add_boxes(words, "--ignore", json_get(walk->parameters, "ignore"));
}

static struct list keyboard_operands(const struct walk *walk, struct list *words)
{
	const cJSON *parameters = walk->parameters;
	const char *motion = json_string(parameters, "motion");
	struct list operands = json_strings(json_get(parameters, "keys"));

	if (json_integer(parameters, "delay_ms", 0))
		add_option(words, "--delay-ms", parameters, "delay_ms");
	add_option(words, "--hold-ms", parameters, "hold_ms");
	LIST_ADD(words,
	    text_equal(motion, "down")	 ? "--down" :
		text_equal(motion, "up") ? "--up" :
					   NULL);
	LIST_ADD(words, json_true(parameters, "enter") ? "--enter" : NULL);
	LIST_ADD(words, json_true(parameters, "secret") ? "--secret" : NULL);
	LIST_ADD(&operands, json_string(parameters, "text"));
	return operands;
}

/* The same serves for a window, whose numbers have the same names. */
static struct list pointer_operands(
    const struct walk *walk, const char *gesture, struct list *words)
{
	const cJSON *parameters = walk->parameters;
	bool placed = json_get(parameters, "x") || json_get(parameters, "node"),
	     scrolls = json_get(parameters, "direction");
	struct list operands = { 0 };

	if (json_get(parameters, "x"))
		LIST_ADD(&operands, text_of(parameters, "x"), text_of(parameters, "y"));
	json_each (point, json_get(parameters, "via"))
		LIST_ADD(&operands, text_of(point, "x"), text_of(point, "y"));
	for (const char *const *key = WORDS("to_x", "to_y", "width", "height", "direction",
		 scrolls    ? "count" :
		     placed ? NULL :
			      "button");
	     *key; key++)
		LIST_ADD(&operands, json_get(parameters, *key) ? text_of(parameters, *key) : NULL);
	if (placed && json_integer(parameters, "button", 1) != 1)
		add_option(words, "--button", parameters, "button");
	if (text_equal(gesture, "click") && json_integer(parameters, "count", 1) != 1)
		add_option(words, "--count", parameters, "count");
	add_option(words, "--steps", parameters, "steps");
	add_option(words, "--duration-ms", parameters, "duration_ms");
	add_option(words, "--hold", parameters, "hold");
	add_option(words, "--role", json_get(parameters, "node"), "role");
	add_option(words, "--name", json_get(parameters, "node"), "name");
	return operands;
}

static void derive_input(struct walk *walk)
{
	const char *dash = strchr(walk->action, '-');
	struct list words = begin(walk,
	    WORDS(format("%.*s", (int)strcspn(walk->action, "-"), walk->action),
		dash ? dash + 1 : NULL));
	struct list operands =
	    dash ? pointer_operands(walk, dash + 1, &words) : keyboard_operands(walk, &words);

	add_settling(walk, &words);
	add_operands(&words, operands.items);
	derive_line(walk->derivation, walk->seq, words.items);
}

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
		if (text_is_among(arguments->uses[i].name,
			WORDS("--ignore", "--timeout", tolerant ? "--tolerance" : NULL)))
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

static void derive_picture(struct walk *walk)
{
	const char *path = evidence_picture(walk->derivation->evidence, walk->entry);
	const char *digest = text_of(json_get(walk->entry, "result"), "pixel_sha256");
	const char *label = strchr(text_of(json_get(walk->entry, "screenshot"), "name"), '-');

	if (!label || shows_a_failure(walk, label + 1) || !digest_is_valid(digest))
		return;
	/* A digest cannot leave anything out. Where the step before had to, that step is the check.
	 */
	if (!path && json_get(walk->last_parameters, "ignore")) {
		leave_out(walk, "its picture is not kept");
		return;
	}
	struct list words = begin(walk, WORDS("expect", "image", path ? path : digest));

	add_box(&words, "--region", json_get(walk->parameters, "region"));
	add_boxes(&words, "--redact", json_get(walk->parameters, "redact"));
	add_allowances(walk, &words, path);
	LIST_ADD(&words, "--label", label + 1);
	derive_line(walk->derivation, walk->seq, words.items);
	walk->derivation->pictures++;
}

static void derive_guest_wait(const struct walk *walk, const char *condition)
{
	struct list words = { 0 };

	LIST_ADD(&words, "wait", text_equal(condition, "exit") ? "--exit" : NULL);
	add_option(&words, "--file", walk->parameters, "name");
	add_option(
	    &words, text_equal(condition, "log") ? "--log" : "--text", walk->parameters, "text");
	add_option(&words, "--count", walk->parameters, "count");
	add_option(&words, "--sha256", json_get(walk->entry, "result"), "sha256");
	add_seconds(
	    &words, "--timeout", json_integer(walk->parameters, "timeout_ms", WAIT_TIMEOUT_MS));
	derive_line(walk->derivation, walk->seq, words.items);
}

/* Whether the picture that follows is a better thing to wait for. */
static bool yields_to_picture(const struct walk *walk, const char *condition)
{
	const cJSON *next = following(walk->entry);

	return text_equal(json_string(next, "action"), "screenshot") &&
	    (text_is_among(condition, WORDS("seconds", "changed-from")) ||
		(text_equal(condition, "same-as") &&
		    evidence_picture(walk->derivation->evidence, next)));
}

/* The pictures that a wait was given are not in the record, but the digest of what it found is. */
static void derive_wait(struct walk *walk, const char *condition)
{
	const cJSON *result = json_get(walk->entry, "result"), *anchor = json_get(result, "anchor");
	int64_t duration = json_integer(walk->parameters, "duration_ms", 0),
		limit = json_integer(walk->parameters, "timeout_ms", 0);
	/* What it found may have been there only for an instant, so it is given about its time. */
	bool fleeting = text_equal(condition, "changed-from");
	const char *given = option_value(walk->derivation->arguments, "--timeout", NULL);

	if (yields_to_picture(walk, condition))
		return;
	struct list words = begin(walk, fleeting ? WORDS("try", "wait") : WORDS("wait"));

	if (text_is_among(condition, WORDS("seconds", "stable-for")))
		add_seconds(&words, format("--%s", condition), duration);
	else if (anchor || fleeting || text_equal(condition, "same-as"))
		add_option(&words, "--same-as", anchor ? anchor : result, "pixel_sha256");
	else if (text_is_among(condition, WORDS("any", "gone")))
		list_add(&words, format("--%s", condition));
	add_option(&words, "--text", walk->parameters, "text");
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

static void derive_program(const struct walk *walk)
{
	struct list program = json_strings(json_get(walk->parameters, "program")), words = { 0 };
	struct list allowed = option_values(walk->derivation->arguments, "--allow");
	bool on_host = text_equal(walk->action, "with");
	const cJSON *ended = walk->entry;

	while (ended && !text_equal(json_string(ended, "action"), format("%s-ended", walk->action)))
		ended = ended->next;
	if (json_integer(json_get(ended, "result"), "status", 0))
		add_option(&words, "fails", json_get(ended, "result"), "status");
	else if (!ended)
		list_add(&words, "try");
	LIST_ADD(&words, on_host ? "with" : "exec",
	    text_equal(walk->action, "exec-detached") ? "--detach" : NULL);
	list_add(&words, "--");
	list_extend(&words, program.items);
	/* On the host, arguments are as good as a program; so another's are never run there. */
	if ((walk->derivation->own && !on_host) ||
	    ((walk->derivation->own || !on_host) && program.count && allowed.count &&
		text_is_among(program.items[0], allowed.items)))
		derive_line(walk->derivation, walk->seq, words.items);
	else
		derive_lack(walk->derivation, "not-allowed",
		    format("step %lld ran a program; %s: %.300s", (long long)walk->seq,
			walk->derivation->own || !on_host ?
			    "allow it with --allow NAME" :
			    "only a script of yours can run one on the host; see --print",
			words_quote(words.items)));
}

static void derive_put(const struct walk *walk)
{
	const char *digest = text_of(json_get(walk->ending, "result"), "sha256"),
		   *name = text_of(walk->parameters, "name");
	const char *path = derive_supplied(walk->derivation, digest);

	if (path)
		derive_line(walk->derivation, walk->seq, WORDS("put", "--", path, name));
	else
		derive_lack(walk->derivation, "no-file",
		    format("step %lld put %s, with SHA-256 %s; give that file with --supply",
			(long long)walk->seq, name, digest));
}

/* A profile that raises before each operation will do so again. */
static bool is_automatic_raise(const struct walk *walk)
{
	const cJSON *configuration =
	    json_get(json_get(walk->derivation->evidence->record, "provenance"), "configuration");

	return text_equal(walk->action, "window-raise") &&
	    json_true(configuration, "raise_first") &&
	    text_equal(text_of(json_get(walk->entry, "target"), "id"),
		text_of(json_get(following(walk->entry), "target"), "id"));
}

static void derive_entry(struct walk *walk)
{
	const char *action = walk->action, *condition = json_string(walk->parameters, "condition");

	if (text_is_among(action,
		WORDS("key", "type", "mouse-move", "mouse-click", "mouse-down", "mouse-up",
		    "mouse-drag", "mouse-scroll", "window-raise", "window-move", "window-resize",
		    "window-close")))
		derive_input(walk);
	else if (text_equal(action, "screenshot"))
		derive_picture(walk);
	else if (text_equal(action, "get") ||
	    text_is_among(condition, WORDS("log", "file", "exit")))
		derive_guest_wait(walk, condition);
	else if (text_equal(action, "wait"))
		derive_wait(walk, condition);
	else if (text_is_among(action, WORDS("exec", "exec-detached", "with")))
		derive_program(walk);
	else if (text_equal(action, "put"))
		derive_put(walk);
	else if (text_equal(action, "clipboard-set"))
		derive_line(walk->derivation, walk->seq, WORDS("clipboard", "set"));
	else if (text_equal(action, "release") && !json_true(walk->parameters, "strays_only"))
		derive_line(walk->derivation, walk->seq, WORDS("release"));
}

static const cJSON *ending_of(const cJSON *entry)
{
	if (!text_equal(json_string(entry, "phase"), "intent"))
		return entry;
	while (entry && !text_equal(json_string(entry, "phase"), "outcome"))
		entry = entry->next;
	return entry;
}

void derive_steps(struct derivation *derivation)
{
	const cJSON *record = derivation->evidence->record, *exit = json_get(record, "exit");
	struct walk walk = { derivation,
		.last_input = clock_of_utc(json_string(record, "ready_at")) };

	json_each (entry, derivation->evidence->entries) {
		walk.entry = entry;
		walk.ending = ending_of(entry);
		walk.parameters = json_get(entry, "parameters");
		walk.action = text_of(entry, "action");
		walk.seq = json_integer(entry, "seq", 0);
		const char *outcome = json_string(walk.ending, "outcome");

		if (text_equal(json_string(entry, "phase"), "outcome") || is_automatic_raise(&walk))
			continue;
		if (walk.ending && (!outcome || text_equal(outcome, "succeeded")))
			derive_entry(&walk);
		else if (!text_is_among(walk.action, WORDS("play", "replay")))
			leave_out(&walk, text_of(walk.ending, "error"));
		if (text_equal(json_string(entry, "phase"), "intent"))
			walk.last_input = clock_of_utc(json_string(entry, "time"));
		walk.last_parameters = walk.parameters;
	}
	if (text_equal(json_string(record, "ended_by"), "program"))
		derive_line(derivation, walk.seq + 1,
		    WORDS("expect", "exit",
			format("%d",
			    (int)json_integer(
				exit, "code", 128 + json_integer(exit, "signal", 0)))));
}
