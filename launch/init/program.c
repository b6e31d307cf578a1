#include "launch/init/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "launch/init/limits.h"
#include "launch/init/load.h"
#include "lib/base/file.h"
#include "lib/base/process.h"
#include "lib/session/guest-protocol.h"

enum { ENVIRONMENT_LIMIT = 16 << 20 };

/* It is the programs' alone: an LD_PRELOAD must not get into us. */
static struct list environment;

/* Each ends with a NUL. */
static struct list read_words(int file, size_t limit, struct buffer *text)
{
	struct list words = { 0 };

	if (read_bounded(file, limit, text))
		for (size_t at = 0; at < text->length; at += strlen(text->data + at) + 1)
			list_add(&words, text->data + at);
	return words;
}

void program_take_environment(int file)
{
	environment = read_words(file, ENVIRONMENT_LIMIT, &(struct buffer){ 0 });
	close(file);
}

static _Noreturn void become(const struct arguments *arguments, const char *const *words,
    const struct message *request, int failure)
{
	bool ready = (!words || setsid() >= 0) && limits_apply_last();

	signals_unblock();
	for (int i = 0; i < 3 && request->count == SPAWN_DESCRIPTORS; i++)
		ready = ready && dup2(request->descriptors[SPAWN_STDIO + i], i) == i;
	/* The guest's input is where its shutdown dialogue is answered. */
	if (words && request->count < SPAWN_DESCRIPTORS)
		ready = ready && dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), 0) == 0;
	environ = environment.count ? (char **)environment.items : (char *[]){ NULL };
	if (ready && words)
		execvp(words[0], (char *const *)words);
	else if (ready)
		execvp(option_value(arguments, "--path", arguments->operands.items[0]),
		    (char *const *)arguments->operands.items);
	write_all(failure, &(int){ errno }, sizeof(int));
	_exit(127);
}

/* The guest may have used up the processes or the descriptors, and that must not end us. */
static int launch(pid_t *pid, const struct arguments *arguments, const char *const *words,
    const struct message *request)
{
	int failure[2], cause = 0;

	if (pipe2(failure, O_CLOEXEC) < 0)
		return errno;
	if ((*pid = fork()) == 0)
		become(arguments, words, request, failure[1]);
	if (*pid < 0)
		cause = errno;
	close(failure[1]);
	if (*pid < 0 || read(failure[0], &cause, sizeof(cause)) == sizeof(cause))
		*pid = 0;
	close(failure[0]);
	return cause;
}

static void hang_up(struct program *program)
{
	if (program->line >= 0)
		close(program->line);
	program->line = -1;
}

int program_start(struct program *program, const struct arguments *arguments,
    const char *const *words, struct message *request)
{
	*program = (struct program){ .line = request->count ? request->descriptors[SPAWN_LINE] : -1,
		.attached = request->count == SPAWN_DESCRIPTORS };
	int cause = launch(&program->pid, arguments, words, request);

	for (size_t i = SPAWN_WORDS; i < request->count; i++)
		close(request->descriptors[i]);
	message_say(program->line, cause ? GUEST_FAILED : GUEST_STARTED, cause);
	if (cause || !program->attached) {
		hang_up(program);
		program->pid = words ? 0 : program->pid;
	}
	return cause;
}

struct list request_words(const struct message *request, struct buffer *text)
{
	return read_words(request->descriptors[SPAWN_WORDS], SPAWN_WORDS_LIMIT, text);
}

void program_hear(struct program *program, bool is_guest)
{
	/* The guest is in our own group, and pid 1 takes no harm from these. */
	pid_t group = is_guest ? 0 : -program->pid;
	struct message message;
	int number;

	if (!message_receive(program->line, &message)) {
		hang_up(program);
		if (!is_guest && program->pid)
			kill(group, SIGKILL);
	} else if (!program->pid) {
		message_say(program->line, GUEST_BUSY, busy_streak());
	} else if (message_is(&message, GUEST_SIGNAL, &number)) {
		kill(program->pid, number);
	} else if (message_is(&message, GUEST_SIGNAL_GROUP, &number)) {
		kill(group, number);
	}
	message_close(&message);
}

bool say_status(int line, int status)
{
	return WIFSIGNALED(status) ? message_say(line, GUEST_KILLED, WTERMSIG(status)) :
				     message_say(line, GUEST_EXITED, WEXITSTATUS(status));
}

void program_ended(struct program *program, int status)
{
	say_status(program->line, status);
	hang_up(program);
	program->pid = 0;
}
