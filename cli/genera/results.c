/* The museum's output fields and exit codes. No field of xwitness's own is changed. */
#include "cli/genera/genera.h"

#include <stdlib.h>

#include "lib/base/box.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/command/call.h"
#include "lib/session/session-folder.h"

enum { GENERA_BUTTONS = 3 };

static cJSON *ask(const struct translated *command, const char *const *question)
{
	struct list words = { 0 };

	list_extend(&words, question);
	LIST_ADD(&words, "--session", command->session);
	return call("xwitness", words.items, NULL, false).said;
}

/* By the kernel's account, since the record is a moment behind a death. */
static cJSON *describe_live(const struct translated *command, bool running)
{
	const cJSON *processes =
	    running ? json_get(ask(command, WORDS("audit")), "processes") : NULL;
	bool xvfb = false, vlm = false;
	cJSON *live = json_object();

	json_each (process, processes) {
		const char *role = json_string(process, "role"),
			   *program = json_string(process, "program");

		xvfb |= text_equal(role, "service") && text_equal(program, "Xvfb");
		vlm |= text_equal(role, "guest") && !text_equal(program, "guest-init");
	}
	/* A session runs only while its supervisor holds the lock. */
	json_set_bool(live, "supervisor", running);
	/* One that is falling apart cannot be audited. */
	json_set(live, "xvfb", running && !processes ? json_text(NULL) : cJSON_CreateBool(xvfb));
	json_set(live, "vlm", running && !processes ? json_text(NULL) : cJSON_CreateBool(vlm));
	return live;
}

/* The main window as it is now, or null unless there is exactly one. */
static cJSON *find_current_window(const struct translated *command)
{
	const cJSON *windows = json_get(
	    ask(command, WORDS("windows", "--window-kind", "main", "--timeout", "2")), "windows");

	return json_copy(cJSON_GetArraySize(windows) == 1 ? json_first(windows) : NULL);
}

static int complete_status(const struct translated *command, cJSON *said)
{
	bool running = text_equal(json_string(said, "status"), "running"), all_live = true;
	const cJSON *live = json_set(said, "live", describe_live(command, running));

	json_each (process, live)
		all_live = all_live && cJSON_IsTrue(process);
	json_set_string(said, "display", running ? ":0" : NULL);
	json_set(said, "current_window", running ? find_current_window(command) : json_text(NULL));
	return all_live ? EXIT_DONE : EXIT_REFUSED;
}

/* A guest that had run, and whose end was asked for and then seen, can only have been signalled. */
static cJSON *was_signalled(const cJSON *said)
{
	const char *cause = json_string(said, "ended_by");

	if (text_equal(cause, "program"))
		return cJSON_CreateBool(false);
	if (json_true(said, "shutdown_prompt_observed") ||
	    (text_is_among(cause, WORDS("request", "lifetime")) &&
		cJSON_IsObject(json_get(said, "exit")) &&
		json_true(said, "guest_memory_discarded")))
		return cJSON_CreateBool(true);
	return json_text(NULL);
}

static int complete_stop(cJSON *said, int status)
{
	const cJSON *world = json_get(json_get(said, "mutable_inputs"), "world");
	const cJSON *base_changed = json_get(world, "source_changed");

	json_set(said, "base_world_unchanged",
	    cJSON_IsBool(base_changed) ? cJSON_CreateBool(cJSON_IsFalse(base_changed)) :
					 json_text(NULL));
	json_set(said, "private_world_changed_during_run", json_copy(json_get(world, "changed")));
	json_set(said, "vlm_signal_sent", was_signalled(said));
	return text_equal(json_string(said, "status"), "forced-stopped") ? EXIT_FORCED : status;
}

static int64_t count_characters(const char *text, size_t length)
{
	int64_t count = 0;

	for (size_t i = 0; i < length; i++)
		count += (text[i] & 0xc0) != 0x80;
	return count;
}

static void complete_action(const struct translated *command, cJSON *said)
{
	/* It begins with the generation. */
	const char *attempt = json_string(said, "attempt_id");

	json_set_string(said, "session", command->session);
	if (attempt)
		json_set_string(said, "action_log",
		    format("%s/%s/" SESSION_ACTIONS "/%s.jsonl", state_root(false),
			command->session, generation_name(strtoll(attempt, NULL, 10))));
	if (command->verb == VERB_KEY)
		json_set_strings(said, "keys", &command->arguments.operands);
	if (command->verb == VERB_TYPE && command->text)
		json_set_integer(
		    said, "character_count", count_characters(command->text, command->text_length));
	else if (command->verb == VERB_TYPE)
		json_set(said, "character_count", json_text(NULL));
}

static bool is_number_outside(const char *text, int64_t least, int64_t most)
{
	int64_t number;

	return parse_integer(text, INT64_MIN, INT64_MAX, &number) &&
	    (number < least || number > most);
}

/* To the museum these are refusals. What is no number at all is still bad usage. */
static bool has_bad_point_or_button(const struct arguments *arguments, const cJSON *said)
{
	const struct list *operands = &arguments->operands;
	const char *gesture = operands->count ? operands->items[0] : NULL;
	bool names_button = text_is_among(gesture, WORDS("down", "up"));
	bool bad = text_equal(json_string(said, "error"), "outside-window") ||
	    is_number_outside(option_value(arguments, "--button", "1"), 1, GENERA_BUTTONS);

	for (size_t i = 1; i < operands->count; i++)
		bad |= names_button ?
		    is_number_outside(operands->items[i], 1, GENERA_BUTTONS) :
		    is_number_outside(operands->items[i], -COORDINATE_LIMIT, COORDINATE_LIMIT);
	return bad;
}

int translate_result(const struct translated *command, cJSON *said, int status)
{
	if (command->verb == VERB_MOUSE && status == EXIT_USAGE &&
	    has_bad_point_or_button(&command->arguments, said))
		return EXIT_REFUSED;
	if (json_get(said, "error"))
		return status;
	if (command->verb == VERB_STATUS)
		return complete_status(command, said);
	if (command->verb == VERB_STOP)
		return complete_stop(said, status);
	complete_action(command, said);
	return status;
}
