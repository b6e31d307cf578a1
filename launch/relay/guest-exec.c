/* guest-exec: have guest-init run a program, and stand in for it: its stdio, signals and status. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "launch/relay/stdio.h"
#include "lib/base/address.h"
#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/json.h"
#include "lib/base/message.h"
#include "lib/base/options.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/session/guest-protocol.h"

static const struct syntax syntax = {
	"guest-exec --socket-fd N [--detach] [--report-fd N] [PROGRAM [ARG...]]",
	"socket-fd= detach report-fd=", .command_at = 1
};

static struct stdio stdio;

/* Returns our line to guest-init. */
static int request(const struct arguments *arguments, bool detach)
{
	struct buffer words = { 0 };
	int place = option_descriptor(arguments, "--socket-fd", true);
	int door = unix_connect(format("/proc/self/fd/%d", place), SOCK_DGRAM), line[2];

	for (size_t i = 0; i < arguments->operands.count; i++)
		buffer_append(
		    &words, arguments->operands.items[i], strlen(arguments->operands.items[i]) + 1);
	if (words.length > SPAWN_WORDS_LIMIT)
		die(EXIT_USAGE, "too-large", "the arguments are larger than the limit of %d MiB",
		    SPAWN_WORDS_LIMIT >> 20);
	make_socket_pair(SOCK_SEQPACKET, line);
	struct message message = { .text = GUEST_SPAWN " 0",
		.descriptors = { line[1], memory_file(words.data, words.length), stdio.theirs[0],
		    stdio.theirs[1], stdio.theirs[2] },
		.count = detach ? SPAWN_STDIO : SPAWN_DESCRIPTORS };

	if (door < 0 ||
	    !poll_until(&(struct pollfd){ door, POLLOUT, 0 }, 1, clock_now() + WAIT_TIMEOUT_MS) ||
	    !message_send(door, &message))
		die(EXIT_REFUSED, "not-running", "cannot reach the session: %s", strerror(errno));
	/* Either would keep the session's file system alive. */
	close(place);
	close(door);
	close(line[1]);
	close(message.descriptors[SPAWN_WORDS]);
	return line[0];
}

/* A terminal signals a whole job, so that the child of a script gets its Ctrl-C too. */
static void pass_signal(int signals, int line)
{
	struct signalfd_siginfo received;

	if (read(signals, &received, sizeof(received)) == sizeof(received))
		message_say(line,
		    received.ssi_code == SI_KERNEL ? GUEST_SIGNAL_GROUP : GUEST_SIGNAL,
		    (int)received.ssi_signo);
}

static struct message await_word(int line, int signals)
{
	for (struct message message;;) {
		struct pollfd watched[] = { flow_wish(&stdio.flows[0]), flow_wish(&stdio.flows[1]),
			flow_wish(&stdio.flows[2]), { signals, POLLIN, 0 }, { line, POLLIN, 0 } };

		poll_until(watched, LENGTH(watched), NO_DEADLINE);
		stdio_move(&stdio, watched);
		if (watched[3].revents)
			pass_signal(signals, line);
		/* A line that was closed with a signal unread gives an error first, and its last
		 * word after. */
		if (watched[4].revents &&
		    (errno = 0, message_receive(line, &message) || errno != ECONNRESET))
			return message;
	}
}

static void report(const struct arguments *arguments, const char *key, int number)
{
	int descriptor = option_descriptor(arguments, "--report-fd", false);
	cJSON *result = json_object(), *exit = json_set(result, "exit", json_object());

	json_set(exit, "code", json_text(NULL));
	json_set(exit, "signal", json_text(NULL));
	json_set_integer(exit, key, number);
	json_set_string(result, "output", text_repair(stdio.recent, stdio.recent_length));
	if (descriptor >= 0)
		json_write(descriptor, result);
}

int main(int argc, char **argv)
{
	die_as_runner();
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	bool detach = option_given(&arguments, "--detach");
	int signals = signal_descriptor(passed_signals), number;

	signal(SIGPIPE, SIG_IGN);
	for (int i = 0; i < 3; i++)
		stdio.flows[i].ended = true;
	if (!detach)
		stdio_open(&stdio);
	int line = request(&arguments, detach);

	stdio_close_theirs(&stdio);
	confine(&(struct confinement){ 0 });
	struct message word = await_word(line, signals);

	if (message_is(&word, GUEST_STARTED, &number) && detach)
		return EXIT_DONE;
	if (message_is(&word, GUEST_STARTED, &number))
		word = await_word(line, signals);
	/* From here on there is nobody to pass a signal to, and a stuck reader must not hold us. */
	signals_unblock();
	if (!detach)
		stdio_finish(&stdio);
	if (message_is(&word, GUEST_FAILED, &errno))
		die(EXIT_USAGE, "no-program", "cannot run %s in the sandbox: %s%s",
		    arguments.operands.count ? arguments.operands.items[0] : "the program",
		    strerror(errno),
		    errno == ENOENT ? "; it, or its interpreter, may need --ro at the start" : "");
	bool killed = message_is(&word, GUEST_KILLED, &number);

	if (!killed && !message_is(&word, GUEST_EXITED, &number))
		die(EXIT_REFUSED, "not-running", "the session ended before the program did");
	report(&arguments, killed ? "signal" : "code", number);
	return killed ? 128 + number : number;
}
