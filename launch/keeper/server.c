/* Deciding whether the X server is fit for the guest. We never talk to it ourselves. */
#include "launch/keeper/keeper.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "lib/session/helpers.h"
#include "lib/session/scratch.h"
#include "lib/session/trees.h"

enum { ANSWER_MS = 4000 };

static struct list guard_command(const struct configuration *configuration)
{
	struct list words = { 0 };

	LIST_ADD(&words, SCRATCH_PROGRAMS "/xvfb-guard", "--dpi",
	    format("%" PRId64, configuration->dpi));
	if (configuration->untrusted)
		LIST_ADD(&words, "--untrusted-cookie", SCRATCH_GUEST_COOKIE);
	if (configuration->a11y)
		LIST_ADD(&words, "--a11y-bus", GUEST_BUS_ADDRESS);
	if (configuration->gl)
		LIST_ADD(&words, "--present", "GLX");
	if (configuration->shared_memory)
		LIST_ADD(&words, "--present", "MIT-SHM");
	if (configuration->wm)
		list_add(&words, "--managed");
	for (size_t i = 0; i < configuration->absent_extensions.count; i++)
		LIST_ADD(&words, "--absent", configuration->absent_extensions.items[i]);
	json_each (row, configuration->modifier_map) {
		struct list codes = { 0 };

		json_each (code, row)
			list_add(&codes, json_compact(code));
		LIST_ADD(
		    &words, "--modifier", format("%s=%s", row->string, list_join(&codes, ",")));
	}
	json_each (key, configuration->keymap) {
		struct list keysyms = json_strings(key);

		LIST_ADD(&words, "--key", format("%s=%s", key->string, list_join(&keysyms, ",")));
	}
	return words;
}

static struct list probe_command(const struct keeper *keeper)
{
	struct list words = { 0 };

	LIST_ADD(&words, SCRATCH_PROGRAMS "/sandbox-probe", "--beside",
	    format("%d", keeper->first.pid), "--socket", SESSION_X_SOCKET);
	list_add_if(&words, server_stays_root(keeper->configuration), "--allow-root");
	list_add_if(&words, keeper->configuration->shared_memory, "--allow-our-ipc");
	return words;
}

static struct helper launch(const struct keeper *keeper, struct list words)
{
	struct command command = keeper_joined(keeper, words.items);

	return keeper_launch(keeper, &command, NULL);
}

/* Returns the pipe on which it says that it is watching. */
static int start_maximizer(struct keeper *keeper)
{
	struct command command = keeper_joined(keeper, WORDS(SCRATCH_PROGRAMS "/xmaximize"));
	int ready[2], nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

	make_pipe(ready);
	command.own_session = true;
	command_pass(&command, nothing, STDIN_FILENO);
	command_pass(&command, ready[1], STDOUT_FILENO);
	command_pass(&command, keeper->log, STDERR_FILENO);
	keeper->maximizer = process_start(&command);
	close(ready[1]);
	close(nothing);
	return ready[0];
}

struct server_checks server_begin_checks(struct keeper *keeper)
{
	struct server_checks checks;

	checks.guard = launch(keeper, guard_command(keeper->configuration));
	checks.probe = launch(keeper, probe_command(keeper));
	checks.watching = start_maximizer(keeper);
	memos_take_back(keeper);
	return checks;
}

bool server_admit(struct keeper *keeper, struct server_checks checks, int64_t deadline)
{
	bool fit = keeper_note(keeper, "x_sandbox", keeper_collect(keeper, checks.probe, deadline));

	fit &= keeper_note(keeper, "x_server", keeper_collect(keeper, checks.guard, deadline));
	fit =
	    fit && keeper_await_line(keeper, checks.watching, deadline, "xmaximize did not start");
	close(checks.watching);
	return fit;
}

bool server_answers(struct keeper *keeper)
{
	struct command command =
	    keeper_joined(keeper, WORDS(SCRATCH_PROGRAMS "/xwindows", "--root"));

	return keeper_run_last(keeper, &command, NULL, clock_now() + ANSWER_MS) != NULL;
}
