/*
 * command-resident: plan one command of input after another, for a script or a conversation. It
 * keeps a recorder and a sender loaded for them. Whatever takes more than one plain step it hands
 * back.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/action.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/resident.h"
#include "lib/base/text.h"
#include "lib/session/session-folder.h"

static const struct syntax syntax = { "command-resident (with a socket on descriptor 128)",
	.options = "" };

/* The recorder and the sender leave their memory to exit, so fresh ones take over after this many.
 */
enum { COMMANDS_A_RECORDER = 200 };

static struct {
	struct arena arena;
	struct session session;
	int record_file; /* the run record is only ever replaced, so this tells whether it is the
			    same */
	struct resident recorder;
	int commands;
} kept = { .session = { .folder = -1, .keeper_pidfd = -1 }, .record_file = -1 };

static void stop_recorder(void)
{
	resident_stop(&kept.recorder);
	kept.commands = 0;
}

static bool is_kept(const struct session *session)
{
	struct stat then, now;

	return text_equal(kept.session.path, session->path) && kept.session.keeper &&
	    !readable_by(kept.session.keeper_pidfd, 0) && fstat(kept.record_file, &then) == 0 &&
	    fstatat(kept.session.folder, SESSION_RECORD, &now, 0) == 0 && then.st_ino == now.st_ino;
}

static struct session *require_session(const char *name)
{
	struct session session = session_named(name);

	if (is_kept(&session)) {
		session_prune_if_due(&kept.session);
		return &kept.session;
	}
	stop_recorder();
	session_close(&kept.session);
	if (kept.record_file >= 0)
		close(kept.record_file);
	struct arena *current = arena_use(&kept.arena);

	arena_free(&kept.arena);
	arena_use(&kept.arena);
	kept.session = session_named(copy_string(session.name));
	/* Before it is read, so that a newer one is never taken for the one that we have. */
	kept.record_file =
	    resident_keep(open_regular(AT_FDCWD, format("%s/" SESSION_RECORD, session.path)));
	session_require(&kept.session);
	kept.session.folder = resident_keep(kept.session.folder);
	kept.session.keeper_pidfd = resident_keep(kept.session.keeper_pidfd);
	arena_use(current);
	return &kept.session;
}

/* A signal is passed on, and then ends us too. */
static int await_recorder(void)
{
	struct pollfd watched[] = { { signal_descriptor(passed_signals), POLLIN, 0 },
		{ kept.recorder.door, POLLIN, 0 } };
	struct signalfd_siginfo received;
	bool signalled = false;

	while (poll_until(watched, LENGTH(watched), NO_DEADLINE) && watched[0].revents) {
		signalled = read(watched[0].fd, &received, sizeof(received)) > 0;
		if (signalled && received.ssi_code != SI_KERNEL)
			pidfd_send_signal(
			    kept.recorder.child.pidfd, (int)received.ssi_signo, NULL, 0);
	}
	int status = resident_wait(&kept.recorder);

	if (signalled)
		exit(status);
	return status;
}

static int send_input(struct plan plan, struct session *session)
{
	if (!kept.recorder.child.pid) {
		kept.recorder = resident_start(action_resident_recorder(session));
		kept.commands = 0;
	}
	struct action action = action_begin(plan, session);
	struct command command = action_resident_order(&action);

	kept.commands++;
	if (resident_order(&kept.recorder, &command))
		return await_recorder();
	stop_recorder();
	return EXIT_NOT_TAKEN;
}

static int carry_out(const char *const *words)
{
	const char *name = text_equal(words[0], "--session") ? words[1] : NULL;
	enum verb verb = verb_named(words[name ? 2 : 0]);

	if (verb != VERB_KEY && verb != VERB_TYPE && verb != VERB_MOUSE)
		return EXIT_NOT_TAKEN;
	struct arguments arguments = command_parse(verb, AS_COMMAND, words + (name ? 3 : 1));
	struct session *session = require_session(option_value(&arguments, "--session", name));
	const struct configuration *configuration = configuration_of(session->record);

	if (!input_is_one_step(&arguments, configuration))
		return EXIT_NOT_TAKEN;
	session_refuse_if_taken_over(session);
	return send_input(handlers[verb].plan(&arguments, configuration), session);
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));

	options_expect(&arguments, 0, 0);
	json_use_arenas();
	atexit(stop_recorder);
	for (;;) {
		const char *const *words = resident_next(NULL, 0);
		struct arena arena = { 0 };

		arena_use(&arena);
		resident_done(carry_out(words + 1));
		arena_use(NULL);
		arena_free(&arena);
		signals_unblock();
		if (kept.commands == COMMANDS_A_RECORDER)
			stop_recorder();
	}
}
