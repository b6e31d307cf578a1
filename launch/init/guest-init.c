/*
 * guest-init: pid 1 of the guest's sandbox. bwrap forwards no signal and cannot tell exit 143
 * from SIGTERM, so this starts the program, signals it on request, and reports how it ended.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "launch/guest-protocol.h"
#include "lib/clock.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/number.h"
#include "lib/options.h"
#include "lib/process.h"
#include "lib/text.h"

static const struct syntax syntax = { "guest-init --control-fd N [--env NAME=VALUE]... [--mkdir "
				      "DIR] [--path FILE] PROGRAM [ARG...]",
	"control-fd= env= mkdir= path=", 1 };

static void say(int control, const char *word, int number)
{
	if (dprintf(control, "%s %d", word, number) < 0)
		die_system("cannot reach the keeper");
}

/* The number that follows the expected word. Anything else, or the keeper's end, is our end. */
static int hear(int control, const char *word)
{
	char message[GUEST_MESSAGE_LIMIT] = "";
	size_t length = strlen(word);

	if (recv(control, message, sizeof(message) - 1, 0) <= 0 ||
	    !text_starts_with(message, word) || message[length] != ' ')
		die(EXIT_REFUSED, "interrupted", "the keeper has gone, or did not say \"%s\"",
		    word);
	return require_int(word, message + length + 1, 0, SIGRTMAX);
}

/* The environment is the program's alone: an LD_PRELOAD must not get into us. */
static noreturn void become_program(const struct arguments *arguments, int failure)
{
	struct list environment = option_values(arguments, "--env");
	const char *const *words = arguments->operands.items;
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	execvpe(option_value(arguments, "--path", words[0]), (char *const *)words,
	    environment.count ? (char *const *)environment.items : (char *const[]){ NULL });
	write_all(failure, &(int){ errno }, sizeof(int));
	_exit(127);
}

static pid_t start_program(const struct arguments *arguments, int control)
{
	int failure[2], cause;

	make_pipe(failure);
	pid_t program = fork();

	if (program < 0)
		die_system("cannot fork");
	if (program == 0)
		become_program(arguments, failure[1]);
	close(failure[1]);
	if (read(failure[0], &cause, sizeof(cause)) == sizeof(cause)) {
		say(control, GUEST_FAILED, cause);
		exit(cause == ENOENT ? 127 : 126);
	}
	close(failure[0]);
	say(control, GUEST_STARTED, 0);
	return program;
}

/* Reaps all that have ended, noting the program's status. False once we have no child left. */
static bool reap(pid_t *program, int *program_status)
{
	pid_t ended;
	int status;

	while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
		if (ended == *program) {
			*program = 0;
			*program_status = status;
		}
	}
	return ended == 0;
}

/*
 * Returns the program's wait status. If it was told to end, it may have been only a wrapper, so
 * what it leaves behind is told too, and gets the rest of the time.
 */
static int attend(int control, int signals, pid_t program)
{
	int status = 0, request = 0, passed_on = 0;

	while (reap(&program, &status) && (program || request)) {
		struct pollfd watched[] = { { signals, POLLIN, 0 }, { control, POLLIN, 0 } };
		struct signalfd_siginfo received;

		/* Only as pid 1 does "everyone" mean the sandbox. */
		if (!program && getpid() != 1)
			break;
		if (!program && passed_on != request)
			kill(-1, passed_on = request);
		poll_until(watched, LENGTH(watched), NO_DEADLINE);
		if (watched[0].revents && read(signals, &received, sizeof(received)) < 0)
			die_system("cannot receive signals");
		if (watched[1].revents)
			request = hear(control, GUEST_SIGNAL);
		if (watched[1].revents && program)
			kill(program, request);
	}
	return status;
}

int main(int argc, char **argv)
{
	die_without_json();
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	int control =
	    require_int("--control-fd", option_value(&arguments, "--control-fd", ""), 3, INT_MAX);
	int signals = signal_descriptor((const int[]){ SIGCHLD, 0 });
	const char *folder = option_value(&arguments, "--mkdir", NULL);

	options_expect(&arguments, 1, SIZE_MAX);
	/* The keeper inspects the sandbox through us, before anything of the guest's has run. */
	say(control, GUEST_WAITING, 0);
	hear(control, GUEST_GO);
	/* Not dumpable: the guest, which has our uid, cannot take the socket through /proc. */
	if (fcntl(control, F_SETFD, FD_CLOEXEC) < 0 || prctl(PR_SET_DUMPABLE, 0) < 0)
		die_system("cannot hide the control socket");
	umask(022);
	if (folder && mkdir(folder, 0700) < 0 && errno != EEXIST)
		warn("cannot make %s: %s", folder, strerror(errno));

	int status = attend(control, signals, start_program(&arguments, control));

	if (WIFSIGNALED(status))
		say(control, GUEST_KILLED, WTERMSIG(status));
	else
		say(control, GUEST_EXITED, WEXITSTATUS(status));
	return process_shell_status(status);
}
