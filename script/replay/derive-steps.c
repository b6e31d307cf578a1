/* Which of a log's entries are repeated, and those that need the caller's leave. */
#include "script/replay/walk.h"

#include <string.h>

#include "lib/base/clock.h"
#include "lib/base/text.h"
#include "script/words.h"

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
	LIST_ADD(&words, on_host ? "with" : "exec");
	list_add_if(&words, text_equal(walk->action, "exec-detached"), "--detach");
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

static void derive_copy(const struct walk *walk)
{
	struct list words = { 0 };

	LIST_ADD(&words, "clipboard", "set");
	add_recorded(&words, walk, VERB_CLIPBOARD, "set");
	derive_line(walk->derivation, walk->seq, words.items);
}

/* These asked nothing of the program, so there is nothing to repeat. */
static bool is_bystander(const char *action)
{
	return text_is_among(action,
	    WORDS("exec-ended", "exec-detached-ended", "with-ended", "clipboard-get", "pause",
		"resume", "approve", "deny", "watch", "watch-ended", "agent-points",
		"agent-picture", "difference", "reference", "unaccounted-input", "recover", "play",
		"replay", "help-requested", "handback"));
}

static void derive_entry(struct walk *walk)
{
	const char *action = walk->action, *condition = json_string(walk->parameters, "condition"),
		   *dash = strchr(action, '-');
	const char *word = dash ? dash + 1 : NULL;
	enum verb verb = verb_named(format("%.*s", (int)strcspn(action, "-"), action));

	if (((verb == VERB_KEY || verb == VERB_TYPE) && !word) ||
	    ((verb == VERB_MOUSE || verb == VERB_WINDOW) &&
		text_is_among(word, verb_rows[verb].words)))
		derive_input(walk, verb, word);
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
		derive_copy(walk);
	else if (text_equal(action, "takeover"))
		derive_lack(walk->derivation, "unsupported",
		    format("at step %lld a person had control, and what they did was not recorded",
			(long long)walk->seq));
	else if (text_equal(action, "release") && !json_true(walk->parameters, "strays_only"))
		derive_line(walk->derivation, walk->seq, WORDS("release"));
	else if (!text_equal(action, "release") && !is_bystander(action))
		derive_lack(walk->derivation, "unsupported",
		    format("step %lld is \"%.100s\", which this xwitness cannot repeat",
			(long long)walk->seq, action));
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

		/* A profile that raises before each operation will do so again. */
		if (text_equal(json_string(entry, "phase"), "outcome") ||
		    json_true(walk.parameters, "automatic"))
			continue;
		if (walk.ending && (!outcome || text_equal(outcome, "succeeded")))
			derive_entry(&walk);
		else if (!text_is_among(walk.action, WORDS("play", "replay")))
			walk_leave_out(&walk, text_of(walk.ending, "error"));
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
