/* The commands that need no display: status, list, log and audit. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cli/verbs.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/log-reader.h"
#include "lib/session/session-folder.h"
#include "lib/session/summary.h"

int verb_status(const struct arguments *arguments, struct session *session)
{
	(void)arguments;
	session_require(session);
	cJSON *summary = session_summary(session->path, session->record);

	if (text_equal(json_string(summary, "status"), "running"))
		json_merge(summary, session_controls(session),
		    WORDS("held", "paused", "actions", "pending", "takeover", "help"));
	json_print(summary);
	return EXIT_DONE;
}

/* NULL for what is not a session of this user's. One that is damaged must not hide the others. */
static cJSON *list_entry(const char *name)
{
	struct session session = session_named(name);
	bool readable = session_look_if_ours(&session);
	cJSON *summary = session.folder < 0 ? NULL : session_summary(session.path, session.record);

	if (summary && !readable)
		json_set_string(summary, "status", "unreadable");
	session_close(&session);
	return summary;
}

int verb_list(const struct arguments *arguments, struct session *session)
{
	const char *root = path_parent(session->path);
	cJSON *result = json_object(), *entry;
	struct list names = { 0 };

	(void)arguments;
	if (!list_folder(AT_FDCWD, root, &names) && errno != ENOENT)
		die_system("cannot list %s", root);
	json_set_string(result, "root", root);
	cJSON *sessions = json_set(result, "sessions", json_array());

	for (size_t i = 0; i < names.count; i++)
		if (text_is_plain_name(names.items[i]) && (entry = list_entry(names.items[i])))
			json_append(sessions, entry);
	json_print(result);
	return EXIT_DONE;
}

int verb_log(const struct arguments *arguments, struct session *session)
{
	const char *chosen = option_value(arguments, "--generation", NULL);
	const char *name = arguments->operands.count ? arguments->operands.items[0] : "guest";

	session_require(session);
	confine(&(struct confinement){ CALLS_READ, .folder = session->folder });
	int64_t newest = json_integer(session->record, "generation", 0);
	struct buffer text = log_read(session->folder,
	    chosen ? require_integer("--generation", chosen, 1, newest) : newest, name);

	if (isatty(STDOUT_FILENO))
		text = text_for_terminal(text);
	if (!write_all(STDOUT_FILENO, text.data, text.length))
		die_system("cannot print the log");
	return EXIT_DONE;
}

int verb_audit(const struct arguments *arguments, struct session *session)
{
	struct command command = { .words =
				       WORDS(path_installed(LIBEXEC_FOLDER "/session-audit")) };

	(void)arguments;
	session_require(session);
	close(session_namespaces(session));
	command_pass(&command, json_memory_file(session->record), STDIN_FILENO);
	process_become(&command);
}
