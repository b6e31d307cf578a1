#include "launch/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/address.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

int proc_connect(const char *path, pid_t *listener)
{
	int connection = unix_connect(path, SOCK_STREAM);
	struct ucred peer;

	if (connection < 0 ||
	    getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) }) <
		0)
		die(EXIT_REFUSED, "no-display", "cannot connect to %s: %s", path, strerror(errno));
	*listener = peer.pid;
	return connection;
}

struct list proc_lines(pid_t process, const char *name, bool optional)
{
	const char *path = format("/proc/%d/%s", process, name);
	struct buffer text = { 0 };

	if (!read_file(AT_FDCWD, path, 64 << 20, &text) && !(optional && errno == ENOENT))
		die_system("cannot read %s", path);
	return text_lines(buffer_string(&text));
}

char *proc_field(const char *line, int index)
{
	for (line += strspn(line, " \t"); index > 0; index--) {
		line += strcspn(line, " \t");
		line += strspn(line, " \t");
	}
	return format("%.*s", (int)strcspn(line, " \t"), line);
}

char *proc_link(pid_t process, const char *name)
{
	char target[PATH_MAX] = "";

	if (readlink(format("/proc/%d/%s", process, name), target, sizeof(target) - 1) < 0)
		return NULL;
	return copy_string(target);
}
