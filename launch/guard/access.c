/* Who can get at the server. */
#include "launch/guard/guard.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "launch/proc.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

enum { SETUP_FAILED = 0, SOCKET_ADDRESS = 1, SOCKET_STATE = 3, SOCKET_INODE = 9 };

#define STATE_LISTEN "0A"

/* The tables take milliseconds to read even when they are empty. The count does not. */
static bool uses_none(pid_t server, const char *file, const char *line)
{
	struct list lines = proc_lines(server, file, true);

	for (size_t i = 0; i < lines.count; i++)
		if (text_starts_with(lines.items[i], line))
			return true;
	return false;
}

/* The server has a network of its own, so a connection attempt from ours would prove nothing. */
void guard_no_tcp(cJSON *facts, const char *socket)
{
	struct list descriptors = { 0 }, held = { 0 };
	pid_t server;

	close(proc_connect(socket, &server));
	if (!list_folder(AT_FDCWD, format("/proc/%d/fd", server), &descriptors))
		guard_fail("the X server's process cannot be inspected, so it may listen on TCP");
	for (size_t i = 0; i < descriptors.count; i++) {
		const char *target = proc_link(server, format("fd/%s", descriptors.items[i]));

		if (target)
			list_add(&held, target);
	}
	if (!held.count)
		guard_fail("the X server's descriptors cannot be read, so it may listen on TCP");
	list_sort(&held);
	const char *const *tables = WORDS("net/tcp", "net/tcp6");
	bool none = uses_none(server, "net/sockstat", "TCP: inuse 0 ") &&
	    uses_none(server, "net/sockstat6", "TCP6: inuse 0");

	for (const char *const *table = tables; *table && !none; table++) {
		struct list lines = proc_lines(server, *table, text_equal(*table, "net/tcp6"));

		for (size_t i = 1; i < lines.count; i++) {
			const char *port = strchr(proc_field(lines.items[i], SOCKET_ADDRESS), ':');

			if (port &&
			    text_equal(proc_field(lines.items[i], SOCKET_STATE), STATE_LISTEN) &&
			    list_sorted_contains(&held,
				format("socket:[%s]", proc_field(lines.items[i], SOCKET_INODE))))
				guard_fail("the X server listens on TCP port %ld; start it with "
					   "-nolisten tcp",
				    strtol(port + 1, NULL, 16));
		}
	}
	json_set_bool(facts, "listens_on_tcp", false);
}

static void expect_refusal(int connection, const char *setup, size_t length, const char *who)
{
	char answer;

	if (!write_all(connection, setup, length) || read(connection, &answer, 1) != 1)
		guard_fail("the X server did not answer %s", who);
	if (answer != SETUP_FAILED)
		guard_fail("the X server admits %s; start it with -auth, and without -ac", who);
	close(connection);
}

/* By hand, because the libraries would supply the cookie. */
void guard_cookie_required(cJSON *facts, const int sockets[2])
{
	static const char without[] = "l\0\13\0\0\0\0\0\0\0\0\0";
	static const char wrong[] =
	    "l\0\13\0\0\0\22\0\20\0\0\0MIT-MAGIC-COOKIE-1\0\0not-the-real-one";

	expect_refusal(sockets[0], without, sizeof(without) - 1, "a client without a cookie");
	expect_refusal(sockets[1], wrong, sizeof(wrong) - 1, "a client with the wrong cookie");
	json_set_bool(facts, "cookie_required", true);
}
