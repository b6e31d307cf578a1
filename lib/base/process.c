#include "lib/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/processors.h"

enum { OUTPUT_LIMIT = 16 << 20 };

const int passed_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH, 0 };

void command_pass(struct command *command, int ours, int theirs)
{
	if (command->handover_count == HANDOVER_LIMIT)
		abort();
	command->handovers[command->handover_count++] = (struct handover){ ours, theirs };
}

/* In two steps, because one handover's target may be another's source. */
static void hand_over(const struct command *command)
{
	int spares[HANDOVER_LIMIT] = { 0 }, above = 0;

	for (size_t i = 0; i < command->handover_count; i++)
		if (command->handovers[i].theirs >= above)
			above = command->handovers[i].theirs + 1;
	for (size_t i = 0; i < command->handover_count; i++)
		spares[i] = fcntl(command->handovers[i].ours, F_DUPFD_CLOEXEC, above);
	for (size_t i = 0; i < command->handover_count; i++)
		if (spares[i] < 0 || dup2(spares[i], command->handovers[i].theirs) < 0)
			die_system("cannot pass a descriptor to %s", command->words[0]);
}

void signals_unblock(void)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

static void reset_signals(void)
{
	for (int number = 1; number < SIGSYS; number++)
		signal(number, SIG_DFL);
	signals_unblock();
}

/* A parent of 0 means that there is none to die with. */
static void take_surroundings(const struct command *command, pid_t parent)
{
	/* Joined before the handover can overwrite the pidfd; reported after it, to the caller. */
	bool joined = command->namespaces <= 0 ||
	    setns(command->namespaces, CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC) ==
		0;
	joined = joined && (command->pids <= 0 || setns(command->pids, CLONE_NEWPID) == 0);
	int cause = errno;

	hand_over(command);
	errno = cause;
	if (!joined && errno == ESRCH)
		die(EXIT_REFUSED, "not-running", "the session has ended; see xwitness status");
	if (!joined)
		die_system("cannot join the session's namespaces");
	if (parent &&
	    (prctl(PR_SET_PDEATHSIG, command->death_signal ? command->death_signal : SIGKILL) < 0 ||
		getppid() != parent))
		_exit(EXIT_SYSTEM);
	if (command->own_session && (setsid() < 0 || chdir("/") < 0))
		die_system("cannot detach %s", command->words[0]);
	if (command->own_group)
		setpgid(0, 0);
}

static noreturn void execute(const struct command *command)
{
	reset_signals();
	if (command->processors)
		processors_use(command->processors);
	execvpe(command->words[0], (char *const *)command->words,
	    command->environment ? (char *const *)command->environment : environ);
	die_system("cannot run %s", command->words[0]);
}

void process_become(const struct command *command)
{
	take_surroundings(command, 0);
	execute(command);
}

struct child process_branch(const struct command *command)
{
	pid_t parent = getpid();

	/* If our caller ignores SIGCHLD, children would vanish without a status. */
	signal(SIGCHLD, SIG_DFL);
	struct child child = { .pid = fork() };

	if (child.pid == 0 && command->cue[0] > 0 &&
	    (close(command->cue[0]) < 0 || read(command->cue[1], &(char){ 0 }, 1) != 1))
		_exit(EXIT_DONE);
	if (child.pid == 0)
		take_surroundings(command, command->outlives_us ? 0 : parent);
	else if (child.pid < 0 || (child.pidfd = pidfd_open(child.pid, 0)) < 0)
		die_system("cannot start %s", command->words[0]);
	return child;
}

struct child process_start(const struct command *command)
{
	struct child child = process_branch(command);

	if (child.pid == 0)
		execute(command);
	return child;
}

int process_shell_status(int wait_status)
{
	return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

int process_wait(struct child child)
{
	int status = 0;

	if (TEMP_FAILURE_RETRY(waitpid(child.pid, &status, 0)) < 0)
		die_system("cannot wait for a child");
	close(child.pidfd);
	return process_shell_status(status);
}

bool process_pass_signals(int signals, struct child child, int until)
{
	struct pollfd watched[] = { { signals, POLLIN, 0 }, { until, POLLIN, 0 } };
	struct signalfd_siginfo received;
	bool signalled = false;

	while (poll_until(watched, LENGTH(watched), NO_DEADLINE) && watched[0].revents) {
		signalled = read(signals, &received, sizeof(received)) > 0;
		if (signalled && received.ssi_code != SI_KERNEL)
			pidfd_send_signal(child.pidfd, (int)received.ssi_signo, NULL, 0);
	}
	return signalled;
}

int process_see_out(int signals, struct child child)
{
	process_pass_signals(signals, child, child.pidfd);
	close(signals);
	signals_unblock();
	return process_wait(child);
}

int process_stand_in(const struct command *command)
{
	int signals = signal_descriptor(passed_signals);
	struct child child = process_start(command);

	if (command->given > 0)
		close(command->given);
	return process_see_out(signals, child);
}

int process_capture(struct command *command, struct buffer *output)
{
	int ends[2];

	make_pipe(ends);
	command_pass(command, ends[1], STDOUT_FILENO);
	struct child child = process_start(command);

	close(ends[1]);
	if (!read_bounded(ends[0], OUTPUT_LIMIT, output))
		die_system("cannot read from %s", command->words[0]);
	close(ends[0]);
	return process_wait(child);
}

void make_pipe(int ends[2])
{
	if (pipe2(ends, O_CLOEXEC) < 0)
		die_system("cannot make a pipe");
}

void make_socket_pair(int type, int ends[2])
{
	if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) < 0)
		die_system("cannot make a socket pair");
}

int signal_descriptor(const int *signals)
{
	sigset_t set;

	sigemptyset(&set);
	for (; *signals; signals++)
		sigaddset(&set, *signals);
	int descriptor =
	    sigprocmask(SIG_BLOCK, &set, NULL) < 0 ? -1 : signalfd(-1, &set, SFD_CLOEXEC);

	if (descriptor < 0)
		die_system("cannot receive signals");
	return descriptor;
}
