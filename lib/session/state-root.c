/* Where sessions are kept, and names for new ones. */
#include "lib/session/session-folder.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/path.h"

const char *state_root(bool create)
{
	const char *root = getenv("XWITNESS_ROOT"), *real;

	if (!root || !*root)
		root = path_of_user("XDG_STATE_HOME", ".local/state", "xwitness");
	if (!root)
		die_usage("there is no HOME to keep sessions in; set XWITNESS_ROOT");
	if (create && !path_make(root, 0700))
		die_system(
		    "cannot make %s; set XWITNESS_ROOT to a folder that you can write in", root);
	if (!(real = realpath(root, NULL)) && errno != ENOENT)
		die_system("cannot open %s", root);
	return real ? real : path_absolute(root);
}

char *session_unique_name(const char *prefix)
{
	uint32_t random;

	if (getrandom(&random, sizeof(random), 0) < 0)
		die_system("cannot choose a name");
	return format("%s-%.10s-%08x", prefix, clock_utc().text, random);
}
