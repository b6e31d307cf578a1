/* script-replay: repeat a recorded generation in a new session, or print the script that would. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "lib/session/first-release.h"
#include "lib/session/seal.h"
#include "lib/session/session-folder.h"
#include "script/player.h"
#include "script/replay/derive.h"

static const cJSON *part_of(const cJSON *record, const char *name)
{
	return json_get(json_get(record, "provenance"), name);
}

/* The seal does not cover the log, so the record must also lie where we wrote it. */
static bool is_own(const struct evidence *evidence)
{
	const struct configuration *configuration = configuration_of(evidence->record);
	const char *real = realpath(evidence->path, NULL);

	return real && text_equal(path_parent(real), state_root(false)) &&
	    text_equal(configuration->seal, seal_of(state_root(false), configuration, false));
}

/* The names of the files that ran in both sessions, and were not the same. */
static cJSON *changed_files(const cJSON *before, const cJSON *after)
{
	cJSON *names = json_array();

	json_each (old, json_get(part_of(before, "execution"), "files"))
		json_each (new, json_get(part_of(after, "execution"), "files"))
			if (text_equal(json_string(old, "role"), json_string(new, "role")) &&
			    (text_equal(json_string(old, "name"), json_string(new, "name")) ||
				text_equal(json_string(old, "role"), "guest")) &&
			    !text_equal(json_string(old, "sha256"), json_string(new, "sha256")))
				json_append(names, json_text(json_string(new, "name")));
	return names;
}

static noreturn void report_difference(
    const struct derivation *derivation, const struct performance *performance)
{
	const cJSON *origin =
	    cJSON_GetArrayItem(derivation->origins, (int)performance->failed->line - 1);
	const cJSON *record = derivation->evidence->record,
		    *entry =
			cJSON_GetArrayItem(derivation->evidence->entries, origin->valueint - 1);
	const char *name = json_string(json_get(entry, "screenshot"), "name"),
		   *action = json_string(entry, "action");
	bool kept_runtime =
	    json_integer(record, "generation", 0) > 1 && !configuration_of(record)->fresh;
	cJSON *error = performance->error;

	json_merge(error, performance->result, NULL);
	if (!origin->valueint || text_equal(json_string(error, "error"), "interrupted"))
		json_die(performance->status, error);
	json_set_integer(error, "step", origin->valueint);
	json_set_string(error, "cause", json_string(error, "error"));
	json_set_string(error, "expected", evidence_picture(derivation->evidence, entry));
	json_merge(error,
	    json_error("replay-differs",
		format("step %d (%s) differs: %s%s", origin->valueint,
		    name       ? name :
			action ? action :
				 "the end",
		    json_string(error, "message"),
		    kept_runtime ? "; the recorded generation began with an earlier one's files" :
				   "")),
	    NULL);
	json_die(EXIT_REFUSED, error);
}

int main(int argc, char **argv)
{
	struct arguments arguments =
	    command_parse(VERB_REPLAY, AS_COMMAND, (const char *const *)argv + (argc > 0));
	const char *named = named_session(&arguments),
		   *operand = arguments.operands.count ? arguments.operands.items[0] : NULL;
	const char *path = evidence_locate(operand ? operand : named ? named : "default");
	struct derivation derivation = { .arguments = &arguments,
		.printing = option_given(&arguments, "--print"),
		.origins = json_array(),
		.skipped = json_array(),
		.withheld = json_array() };
	/* With no operand, the session that is named is the one to repeat. */
	const char *session = operand ? option_value(&arguments, "--session", NULL) : NULL;

	if (derivation.printing)
		die_without_json();
	if (session && text_equal(realpath(evidence_locate(session), NULL), realpath(path, NULL)))
		die_usage("--session names the new session, which cannot be the recorded one");
	struct evidence evidence =
	    evidence_open(path, option_value(&arguments, "--generation", NULL));

	derivation.evidence = &evidence;
	derivation.exported = !text_equal(evidence.path, path);
	derivation.own = is_own(&evidence);
	/* The caller's own values come first. Another's record sets nothing here. */
	json_each (variable, record_bring_up_to_date(evidence.record))
		if (derivation.own)
			setenv(variable->string, variable->valuestring, false);
	derive_start(&derivation);
	derive_steps(&derivation);
	if (derivation.printing)
		return write_all(STDOUT_FILENO, derivation.text.data, derivation.text.length) ?
		    EXIT_DONE :
		    EXIT_SYSTEM;
	struct script script = script_parse("replay --print", derivation.text);

	unsetenv("XWITNESS_PROFILE");
	script_check(&script, false);
	script_gather_secrets(&script, option_values(&arguments, "--secret"));
	struct performance performance = perform(&script, session, false, "replay");
	const char *folder = json_string(performance.result, "session_dir");

	json_set_bool(performance.result, "equal", !performance.error);
	json_set(performance.result, "changed_files",
	    changed_files(evidence.record,
		folder ? json_read_file(AT_FDCWD, format("%s/" SESSION_RECORD, folder)) : NULL));
	json_set_integer(performance.result, "pictures", derivation.pictures);
	json_set(performance.result, "skipped", derivation.skipped);
	json_set(performance.result, "withheld", derivation.withheld);
	if (performance.error)
		report_difference(&derivation, &performance);
	json_print(performance.result);
	return EXIT_DONE;
}
