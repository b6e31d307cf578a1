/* Seeing the session's file systems go: inotify tells when one has been destroyed. */
#include "launch/keeper/keeper.h"

#include <sys/inotify.h>
#include <unistd.h>

#include "lib/base/clock.h"

/* Commands that have joined the mount namespace keep it until they notice the end. */
enum { LINGER_MS = 3000 };

/* Our descriptor is the last thing that keeps it, so this also lets go of that. */
static int watch_and_release(int notices, int *folder)
{
	int watch = inotify_add_watch(notices, format("/proc/self/fd/%d", *folder), IN_DELETE_SELF);

	close(*folder);
	*folder = -1;
	return watch;
}

void cleanup_observe(struct keeper *keeper)
{
	struct ending *ending = &keeper->ending;
	int notices = keeper->scratch < 0 || keeper->sockets < 0 ? -1 : inotify_init1(IN_CLOEXEC);
	struct inotify_event notice;

	/* A tree that was never begun has neither. Otherwise, unwatched is unknown. */
	ending->socket_gone = ending->scratch_gone = keeper->holder.pid ? SEEN_NOTHING : SEEN_YES;
	if (notices < 0)
		return;
	int scratch = watch_and_release(notices, &keeper->scratch),
	    sockets = watch_and_release(notices, &keeper->sockets);

	if (scratch < 0 || sockets < 0)
		return;
	ending->socket_gone = ending->scratch_gone = SEEN_NO;
	for (int64_t deadline = clock_now() + LINGER_MS;
	     (ending->socket_gone == SEEN_NO || ending->scratch_gone == SEEN_NO) &&
	     readable_by(notices, deadline) &&
	     read(notices, &notice, sizeof(notice)) == sizeof(notice);)
		if (notice.mask & IN_UNMOUNT)
			*(notice.wd == scratch ? &ending->scratch_gone : &ending->socket_gone) =
			    SEEN_YES;
}
