/*
 * One script, on whichever host GNU parallel has chosen. A script that fails is a result like any
 * other. We fail only if there is no result to give, and are then tried elsewhere.
 */
#include "script/suite/suite.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/output-file.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/command/call.h"
#include "lib/session/records.h"

static int signals;
static char *scratch;

static void remove_scratch(void)
{
	remove_tree(scratch);
}

/* An error on our output means that the line to the caller has gone. */
static bool await_unless_abandoned(int descriptor)
{
	struct pollfd watched[] = { { signals, POLLIN, 0 }, { STDOUT_FILENO, 0, 0 },
		{ descriptor, POLLIN, 0 } };

	poll_until(watched, LENGTH(watched), descriptor < 0 ? 0 : NO_DEADLINE);
	return !watched[0].revents && !watched[1].revents;
}

/* A session that passed is in its bag. One that failed is also kept, for its runtime folder. */
static bool export_bag(cJSON *result)
{
	const char *session = json_string(result, "session");

	if (!session)
		return false;
	struct called exported = call("xwitness",
	    WORDS("export", "--session", session, format("%s/" BAG_FOLDER, scratch)), NULL, false);

	if (!exported.ok)
		die(EXIT_SYSTEM, "system", "cannot export session %s: %s", session,
		    json_string(exported.said, "message"));
	if (json_true(result, "passed"))
		call("xwitness", WORDS("stop", "--discard", "--session", session), NULL, false);
	return true;
}

static cJSON *make_result(struct called played)
{
	const char *message = json_string(played.said, "message"),
		   *reason = json_string(played.said, "reason");
	cJSON *result = json_object();
	struct utsname host;

	json_set_bool(result, "passed", played.ok);
	json_merge(result, played.said,
	    WORDS("error", "line", "steps", "duration_ms", "session", "updated"));
	if (reason && json_string(played.said, "summary"))
		reason = json_string(played.said, "summary");
	if (reason)
		message = format("line %d: %s", (int)json_integer(played.said, "line", 0), reason);
	if (message)
		json_set_string(result, "message", message);
	json_set_string(result, "host", uname(&host) == 0 ? host.nodename : NULL);
	return result;
}

int job_run(const char *path, bool bundled, const struct arguments *arguments)
{
	const char *temporary = getenv("TMPDIR");
	struct buffer text = { 0 };

	die_without_json();
	signals = signal_descriptor((const int[]){ SIGTERM, SIGINT, SIGHUP, SIGPIPE, 0 });
	scratch = format("%s/xwitness-job-XXXXXX", temporary && *temporary ? temporary : "/tmp");
	if (!mkdtemp(scratch) || atexit(remove_scratch) != 0)
		die_system("cannot make %s", scratch);
	unsetenv("XWITNESS_SESSION");
	call_await = await_unless_abandoned;
	struct list play = { 0 };

	list_add(&play, "play");
	for (const char *const *option = WORDS(PLAY_OPTIONS); *option; option++)
		list_add_if(&play, option_given(arguments, *option), *option);
	LIST_ADD(&play, "--", bundled ? bundle_open(path, scratch) : path);
	struct called played = call("xwitness", play.items, NULL, false);
	cJSON *result = make_result(played);

	if (!await_unless_abandoned(-1) || played.status > 128 ||
	    text_equal(json_string(result, "error"), "interrupted"))
		die(EXIT_REFUSED, "interrupted", "stopped before the script had ended");
	bool has_bag = export_bag(result);

	buffer_append_string(&text, json_indented(result));
	output_publish(format("%s/" RESULT_FILE, scratch), &text);
	/* The result comes last, so that an archive that is cut short has none. */
	struct list words = { 0 };

	LIST_ADD(&words, "tar", "--create", "--file=-", "--directory", scratch);
	list_add_if(&words, has_bag, BAG_FOLDER);
	list_add(&words, RESULT_FILE);
	return process_wait(process_start(&(struct command){ .words = words.items }));
}
