/* script-play: check a script whole, and then run it. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/session/session-folder.h"
#include "script/player.h"

int main(int argc, char **argv)
{
	struct arguments arguments =
	    command_parse(VERB_PLAY, AS_COMMAND, (const char *const *)argv + (argc > 0));
	bool updating = option_given(&arguments, "--update"),
	     checking = option_given(&arguments, "--check");

	const char *path = arguments.operands.items[0], *session = named_session(&arguments);
	bool attaching = option_given(&arguments, "--attach");

	option_needs(
	    &arguments, WORDS("--no-trace"), !attaching, "a script that starts its own session");
	if (attaching && !session)
		session = "default";
	struct script script = script_parse_attached(
	    path, read_input(path, SCRIPT_LIMIT, "the script"), attaching ? session : NULL);
	const char *profile = getenv("XWITNESS_PROFILE");
	struct list secrets = option_values(&arguments, "--secret");

	for (size_t i = 0; i < secrets.count; i++)
		secrets.items[i] = path_absolute(secrets.items[i]);

	/* The script's paths are relative to its folder. */
	setenv("XWITNESS_ROOT", state_root(false), true);
	if (profile && *profile && access(profile, F_OK) == 0 && strpbrk(profile, "/."))
		setenv("XWITNESS_PROFILE", path_absolute(profile), true);
	if (chdir(path_parent(path)) < 0)
		die_system("cannot enter the folder of %s", path);
	script_check(&script, updating);
	if (checking) {
		cJSON *result = json_object();

		json_set_bool(result, "checked", true);
		json_set_integer(result, "steps", (int64_t)script.count);
		json_print(result);
		return EXIT_DONE;
	}
	if (option_given(&arguments, "--no-trace"))
		arguments_add(&script.steps[0].arguments, "--no-trace", NULL);
	script_gather_secrets(&script, secrets);
	struct performance performance = attaching ? perform_attached(&script, updating) :
						     perform(&script, session, updating, "play");

	json_set_bool(performance.result, "passed", !performance.error);
	json_set_string(performance.result, "script", path);
	if (performance.error) {
		json_merge(performance.error, performance.result, NULL);
		script_die(
		    &script, performance.failed->line, performance.status, performance.error);
	}
	json_print(performance.result);
	return EXIT_DONE;
}
