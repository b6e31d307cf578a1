/* The session whose runtime folder a start begins with. */
#include "cli/configure/configure.h"

#include <unistd.h>

#include "lib/base/die.h"
#include "lib/session/session-folder.h"

void configure_from(struct configuration *configuration, const struct arguments *arguments)
{
	const char *name = option_value(arguments, "--from", NULL);

	if (!name)
		return;
	const char *path = format("%s/%s", state_root(true), name);
	int folder = session_folder_open(path);
	const cJSON *record = folder < 0 ? NULL : session_folder_record(folder);

	if (!record || faccessat(folder, SESSION_RUNTIME, F_OK, 0) < 0)
		die(EXIT_USAGE, "bad-file",
		    "--from needs a session that has run, and there is no such session \"%s\"; see "
		    "xwitness list",
		    name);
	if (!record_has_ended(record))
		die(EXIT_REFUSED, "busy",
		    "session \"%s\" has not ended, so its files may be half written; stop it first",
		    name);
	close(folder);
	configuration->fresh = true;
	configuration->from = json_object();
	json_set_string(configuration->from, "session", name);
	json_set_string(configuration->from, "path", path);
	json_merge(configuration->from, record, WORDS("generation"));
}
