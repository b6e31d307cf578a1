/*
 * guest-init: pid 1 of the guest's sandbox. bwrap forwards no signal and cannot tell exit 143
 * from SIGTERM, so this starts the program, signals it on request, and reports how it ended.
 * Other programs that it starts inherit all of the guest's confinement.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "launch/init/heir.h"
#include "launch/init/limits.h"
#include "launch/init/program.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/process.h"
#include "lib/session/guest-protocol.h"

enum { GUEST, PROGRAM_LIMIT = 1 + 64 };

static const struct syntax syntax = {
	"guest-init --control-fd N --environment-fd N [--mkdir DIR] [--path FILE] [--umask N] "
	"[--skip-pids N] [--processes N] [--file-bytes N] [--address-space-bytes N] PROGRAM "
	"[ARG...]",
	"control-fd= environment-fd= mkdir= path= umask= skip-pids= processes= file-bytes= "
	"address-space-bytes=",
	.command_at = 1
};

struct init {
	struct arguments arguments;
	int control, signals;
	struct program programs[PROGRAM_LIMIT];
	bool started;
	bool ready;  /* the keeper has seen its window */
	int status;  /* the guest's, as wait() gives it */
	int request; /* the signal that the keeper last asked for */
};

static void require_said(bool said)
{
	if (!said)
		die_system("cannot reach the keeper");
}

/* The keeper's end is our end. */
static struct message hear(int control)
{
	struct message message;

	if (!message_receive(control, &message))
		die(EXIT_REFUSED, "interrupted", "the keeper has gone");
	return message;
}

static void start_guest(struct init *init, struct message *request)
{
	int cause = program_start(&init->programs[GUEST], &init->arguments, NULL, request);

	require_said(message_say(init->control, cause ? GUEST_FAILED : GUEST_STARTED, cause));
	if (cause)
		exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
	init->started = true;
}

/* Only CAP_SYS_ADMIN can choose the next pid. Using the others up needs nothing. */
static void skip_pids(int count)
{
	for (int i = 0; i < count; i++) {
		pid_t child = fork();

		if (child == 0)
			_exit(EXIT_DONE);
		if (child < 0 || waitpid(child, NULL, 0) < 0)
			return;
	}
}

/* NULL if there is none. */
static struct program *free_place(struct init *init)
{
	for (size_t i = GUEST + 1; i < PROGRAM_LIMIT; i++)
		if (!init->programs[i].pid && init->programs[i].line < 0)
			return &init->programs[i];
	return NULL;
}

static void spawn(struct init *init, struct message *request)
{
	struct buffer text = { 0 };
	struct list words = request_words(request, &text);
	struct program *place = free_place(init);

	if (!words.count && !init->started) {
		start_guest(init, request);
	} else if (words.count && place) {
		program_start(place, &init->arguments, words.items, request);
	} else {
		message_say(request->descriptors[SPAWN_LINE], GUEST_FAILED, EAGAIN);
		message_close(request);
	}
	free(words.items);
	free(text.data);
}

static void hear_keeper(struct init *init)
{
	struct message message = hear(init->control);
	int unused;

	init->ready |= message_is(&message, GUEST_READY, &unused);
	if (!message_is(&message, GUEST_LISTEN, &unused))
		limits_look(init->control);
	if (message_is(&message, GUEST_SPAWN, &unused) && message.count > SPAWN_WORDS)
		spawn(init, &message);
	else if (message_is(&message, GUEST_LISTEN, &unused) && message.count == 1 &&
	    free_place(init))
		free_place(init)->line = message.descriptors[0];
	else if (message_is(&message, GUEST_SIGNAL, &init->request) && init->programs[GUEST].pid)
		kill(init->programs[GUEST].pid, init->request);
	else
		message_close(&message);
}

/* gvim and many launchers return at once, and leave the work to a process in the background. */
static void hand_on(struct init *init, const siginfo_t *end)
{
	struct program *guest = &init->programs[GUEST];
	bool has_caller = guest->line >= 0;

	if (end->si_pid != guest->pid || end->si_code != CLD_EXITED || end->si_status != 0 ||
	    has_caller || init->request)
		return;
	pid_t heir = heir_of(guest->pid, !init->ready);

	if (heir)
		guest->pid = heir;
}

/* Reaps all that have ended. False once we have no child left. */
static bool reap(struct init *init)
{
	for (;;) {
		siginfo_t end = { 0 };
		int status;

		if (waitid(P_ALL, 0, &end, WEXITED | WNOHANG | WNOWAIT) < 0)
			return false;
		if (!end.si_pid)
			return true;
		hand_on(init, &end);
		pid_t ended = waitpid(end.si_pid, &status, 0);

		limits_judge_end(init->control, status);
		if (ended == init->programs[GUEST].pid) {
			init->status = status;
			limits_look(init->control);
		}
		for (size_t i = 0; i < PROGRAM_LIMIT; i++)
			if (ended == init->programs[i].pid)
				program_ended(&init->programs[i], status);
	}
}

static void await_news(struct init *init)
{
	struct pollfd watched[PROGRAM_LIMIT + 2] = { [PROGRAM_LIMIT] = { init->signals, POLLIN, 0 },
		{ init->control, POLLIN, 0 } };
	struct signalfd_siginfo received;

	for (size_t i = 0; i < PROGRAM_LIMIT; i++)
		watched[i] = (struct pollfd){ init->programs[i].line, POLLIN, 0 };
	poll_until(watched, LENGTH(watched), NO_DEADLINE);
	for (size_t i = 0; i < PROGRAM_LIMIT; i++)
		if (watched[i].revents)
			program_hear(&init->programs[i], i == GUEST);
	if (watched[PROGRAM_LIMIT].revents && read(init->signals, &received, sizeof(received)) < 0)
		die_system("cannot receive signals");
	if (watched[PROGRAM_LIMIT + 1].revents)
		hear_keeper(init);
}

/*
 * A guest that was told to end may have been only a wrapper, so what it leaves behind is told too,
 * and gets the rest of the time. Only as pid 1 does "everyone" mean the sandbox.
 */
static void supervise(struct init *init)
{
	for (int passed_on = 0;; await_news(init)) {
		bool others = reap(init);

		if (!init->started || init->programs[GUEST].pid)
			continue;
		if (!others || !init->request || getpid() != 1)
			return;
		if (passed_on != init->request)
			kill(-1, passed_on = init->request);
	}
}

int main(int argc, char **argv)
{
	die_without_json();
	struct init init = { .arguments = options_parse(&syntax, argv + (argc > 0)) };
	const char *folder = option_value(&init.arguments, "--mkdir", NULL);
	int later;

	init.control = option_descriptor(&init.arguments, "--control-fd", true);
	for (size_t i = 0; i < PROGRAM_LIMIT; i++)
		init.programs[i].line = -1;
	init.signals = signal_descriptor((const int[]){ SIGCHLD, 0 });
	options_expect(&init.arguments, 1, SIZE_MAX);
	program_take_environment(option_descriptor(&init.arguments, "--environment-fd", true));
	skip_pids(
	    require_int("--skip-pids", option_value(&init.arguments, "--skip-pids", "0"), 0, 9999));
	limits_apply(&init.arguments);
	/* The keeper inspects the sandbox through us, before anything of the guest's has run. */
	require_said(message_say(init.control, GUEST_WAITING, 0));
	struct message go = hear(init.control);

	if (!message_is(&go, GUEST_GO, &later))
		die(EXIT_REFUSED, "interrupted", "the keeper did not say \"" GUEST_GO "\"");
	/* Not dumpable: the guest, which has our uid, cannot take the socket through /proc. */
	if (fcntl(init.control, F_SETFD, FD_CLOEXEC) < 0 || prctl(PR_SET_DUMPABLE, 0) < 0)
		die_system("cannot hide the control socket");
	umask((mode_t)require_int(
	    "--umask", option_value(&init.arguments, "--umask", "18"), 0, 0777));
	if (folder && mkdir(folder, 0700) < 0 && errno != EEXIST)
		warn("cannot make %s: %s", folder, strerror(errno));
	if (!later)
		start_guest(&init, &go);
	supervise(&init);
	require_said(say_status(init.control, init.status));
	return process_shell_status(init.status);
}
