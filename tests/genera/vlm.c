/*
 * A stand-in for the Virtual Lisp Machine. It holds no Lisp and nothing of Symbolics': it only
 * does, on the wire, what doc/genera.md says of the real one, and gives up where that one would.
 * With --print-request NETWORK it prints its time request, for a profile to pin.
 */
#include "tests/genera/vlm.h"

#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/process.h"
#include "lib/base/text.h"

#define PROMPT "Do you really want to exit the stand-in? (yes or no) "
#define PROGRESS "X connection to %s broken (explicit kill or server shutdown).\n"

bool misbehaves(const char *how)
{
	return text_equal(getenv("STAND_IN"), how);
}

static const char *argument(char **words, const char *name)
{
	for (; words[0] && words[1]; words += 2)
		if (text_equal(words[0], name))
			return words[1];
	give_up("the argument %s is missing", name);
}

static void check_surroundings(char **words, const struct network *network)
{
	struct buffer settings = read_input(".VLM", 4096, ".VLM");
	struct utsname host;
	struct addrinfo *found;

	for (const char *const *key = WORDS("network", "world", "debugger"); *key; key++)
		if (!strstr(settings.data,
			format("genera.%s: %s\n", *key, argument(words, format("-%s", *key)))))
			give_up(".VLM and the arguments disagree about the %s", *key);
	close(open_input(argument(words, "-world")));
	close(open_input(argument(words, "-debugger")));
	if (uname(&host) < 0 ||
	    getaddrinfo(host.nodename, NULL, &(struct addrinfo){ .ai_family = AF_INET }, &found) !=
		0 ||
	    ((struct sockaddr_in *)(void *)found->ai_addr)->sin_addr.s_addr !=
		network->gateway.s_addr)
		give_up("the host's name does not resolve to the gateway");
	if (mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		0) == MAP_FAILED)
		give_up("there is no writable, executable memory");
	if (misbehaves("write-world") && !write_setting(argument(words, "-world"), "changed"))
		give_up("the world cannot be written");
}

static void flood(void)
{
	for (int i = 0; misbehaves("flood") && i < 200000; i++)
		fprintf(stdout, "tx ip %d\n", i);
	fflush(stdout);
}

static void consider_exit(const char *display)
{
	char answer[4096] = "";

	if (misbehaves("deaf") || misbehaves("old-prompt"))
		return;
	flood();
	fputs(PROMPT, stderr);
	flood();
	if (read(STDIN_FILENO, answer, sizeof(answer) - 1) <= 0)
		give_up("end of input");
	if (!text_equal(answer, "yes\n"))
		return;
	if (!misbehaves("no-progress"))
		fprintf(stderr, PROGRESS, display);
	if (misbehaves("orderly"))
		exit(0);
	/* The stall. */
	for (;;)
		pause();
}

int main(int argc, char **argv)
{
	unsigned char request[REQUEST_SIZE];
	char signal_information[128];

	die_without_json();
	if (argc == 3 && text_equal(argv[1], "--print-request")) {
		struct network given = network_read(argv[2]);

		make_time_request(&given, request);
		return !write_all(STDOUT_FILENO, request, sizeof(request));
	}
	struct network network = network_read(argument(argv + 1, "-network"));
	const char *display = argument(argv + 1, "-display");

	check_surroundings(argv + 1, &network);
	cold_load_open(argument(argv + 1, "-coldloaddisplay"),
	    argument(argv + 1, "-coldloadgeometry"), network.own);
	if (!misbehaves("no-lisp"))
		cold_load_note_lisp();
	network_boot(&network);
	/* Lisp has started: from now on SIGTERM is a question. */
	int signals = signal_descriptor((const int[]){ SIGTERM, 0 });

	if (misbehaves("old-prompt"))
		fprintf(stderr, PROMPT PROGRESS, display);
	console_open(display, argument(argv + 1, "-geometry"));
	for (;;) {
		console_run(signals);
		if (read(signals, signal_information, sizeof(signal_information)) > 0)
			consider_exit(display);
	}
}
