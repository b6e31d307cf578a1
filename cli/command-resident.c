/*
 * command-resident: plan one input or screenshot after another, for a script or a conversation. It
 * keeps a recorder and a tool loaded for each of the two kinds. Whatever takes more than one plain
 * step it hands back.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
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

/* A recorder and its tool leave small things to exit, so fresh ones take over after this many.
 */
enum { COMMANDS_A_RECORDER = 200 };

struct crew {
	struct resident recorder;
	int commands;
};

static struct {
	struct arena arena;
	struct session session;
	int record_file; /* the run record is only ever replaced, so this tells whether it is the
			    same */
	struct crew for_input, for_pictures;
} kept = { .session = { .folder = -1, .keeper_pidfd = -1 }, .record_file = -1 };

static void close_idle_line(void)
{
	if (kept.session.idle_line > 0)
		close(kept.session.idle_line);
	kept.session.idle_line = 0;
}

/* One that can be read has been closed, or holds an answer that came too late. */
static void renew_idle_line(struct session *session)
{
	if (session->idle_line > 0 && readable_by(session->idle_line, 0))
		close_idle_line();
	if (!session->idle_line)
		session->idle_line = resident_keep(action_open_idle_line(session));
}

static void dismiss(struct crew *crew)
{
	resident_stop(&crew->recorder);
	crew->commands = 0;
}

static void dismiss_all(void)
{
	close_idle_line();
	dismiss(&kept.for_input);
	dismiss(&kept.for_pictures);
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
	dismiss_all();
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
static int await_recorder(struct resident *recorder)
{
	bool signalled = process_pass_signals(
	    signal_descriptor(passed_signals), recorder->child, recorder->door);
	int status = resident_wait(recorder);

	if (signalled)
		exit(status);
	return status;
}

static int hand_over(struct plan plan, struct session *session)
{
	bool captures = plan.verb == VERB_SCREENSHOT;
	struct crew *crew = captures ? &kept.for_pictures : &kept.for_input;

	if (!crew->recorder.child.pid)
		*crew = (struct crew){ action_start_recorder(session, captures, NULL), 0 };
	if (plan.needs & NEEDS_IDLE_LINE)
		renew_idle_line(session);
	struct action action = action_begin(plan, session);
	struct command command = action_resident_order(
	    &action, captures ? screenshot_recording(plan.arguments) : WORDS("input"));

	crew->commands++;
	if (resident_order(&crew->recorder, &command))
		return await_recorder(&crew->recorder);
	dismiss(crew);
	return EXIT_NOT_TAKEN;
}

static int carry_out(const char *const *words)
{
	const char *name = text_equal(words[0], "--session") ? words[1] : NULL;
	enum verb verb = verb_named(words[name ? 2 : 0]);

	if (verb != VERB_KEY && verb != VERB_TYPE && verb != VERB_MOUSE && verb != VERB_SCREENSHOT)
		return EXIT_NOT_TAKEN;
	struct arguments arguments = command_parse(verb, AS_COMMAND, words + (name ? 3 : 1));

	if (option_given(&arguments, "--stdout"))
		die_without_json();
	struct session *session = require_session(option_value(&arguments, "--session", name));
	const struct configuration *configuration = configuration_of(session->record);

	if (verb == VERB_SCREENSHOT ? configuration->raise_first :
				      !input_is_one_step(&arguments, configuration))
		return EXIT_NOT_TAKEN;
	session_refuse_if_taken_over(session);
	return hand_over(handlers[verb].plan(&arguments, configuration), session);
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));

	options_expect(&arguments, 0, 0);
	json_use_arenas();
	atexit(dismiss_all);
	for (;;) {
		const char *const *words = resident_next(NULL, 0);
		struct arena arena = { 0 };

		arena_use(&arena);
		resident_done(carry_out(words + 1));
		arena_use(NULL);
		arena_free(&arena);
		signals_unblock();
		if (kept.for_input.commands == COMMANDS_A_RECORDER)
			dismiss(&kept.for_input);
		if (kept.for_pictures.commands == COMMANDS_A_RECORDER)
			dismiss(&kept.for_pictures);
	}
}
