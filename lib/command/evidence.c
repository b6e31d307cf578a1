#include "lib/command/evidence.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/call.h"
#include "lib/session/session-folder.h"

static bool is_record(const char *path)
{
	return access(format("%s/" SESSION_RUNS, evidence_payload(path)), F_OK) == 0;
}

const char *evidence_locate(const char *name)
{
	const char *session = format("%s/%s", state_root(false), name);

	if (!text_is_plain_name(name) || (access(session, F_OK) < 0 && access(name, F_OK) == 0))
		return path_absolute(name);
	if (is_record(name) && !text_equal(realpath(name, NULL), realpath(session, NULL)))
		die_usage("%s is both a session and a record in this folder; write ./%s or %s",
		    name, name, session);
	return session;
}

const char *evidence_payload(const char *path)
{
	return access(format("%s/" BAG_DECLARATION, path), F_OK) == 0 ?
	    format("%s/" BAG_PAYLOAD, path) :
	    path;
}

static cJSON *ask(const char *program, const char *const *words)
{
	struct called called = call(program, words, NULL, false);

	if (!called.ok)
		json_die(called.status, called.said);
	return called.said;
}

struct evidence evidence_open(const char *path, const char *generation)
{
	int64_t newest =
	    json_integer(ask("xwitness", WORDS("verify", "--", path)), "generations", 0);
	int64_t chosen =
	    generation ? require_integer("--generation", generation, 1, newest) : newest;
	struct evidence evidence = { evidence_payload(path), NULL, NULL };

	evidence.record = json_read_file(AT_FDCWD,
	    format("%s/" SESSION_RUNS "/%s.json", evidence.path, generation_name(chosen)));
	evidence.entries = json_get(
	    ask("recordctl",
		WORDS("actions", "--generation", format("%d", (int)chosen), "--", evidence.path)),
	    "actions");
	return evidence;
}

const char *evidence_picture(const struct evidence *evidence, const cJSON *entry)
{
	const char *name = json_string(json_get(entry, "screenshot"), "name");
	const char *path =
	    name ? format("%s/" SESSION_SCREENSHOTS "/%s.png", evidence->path, name) : NULL;

	return path && access(path, F_OK) == 0 ? path : NULL;
}

bool picture_is_called(const cJSON *entry, const char *choice)
{
	const char *name = json_string(json_get(entry, "screenshot"), "name"),
		   *dash = name ? strchr(name, '-') : NULL;

	return dash &&
	    (text_is_among(choice, WORDS(name, format("%s.png", name), dash + 1)) ||
		(!choice[strspn(choice, "0123456789")] &&
		    strtol(choice, NULL, 10) == strtol(name, NULL, 10)));
}
