#include "cli/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/options.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/records.h"
#include "lib/session/session-folder.h"

enum { DYING_TREE_MS = 3000 };

struct session session_named(const char *name)
{
	const char *from_environment = getenv("XWITNESS_SESSION");

	if (!name && from_environment && *from_environment)
		name = from_environment;
	bool named = name != NULL;

	name = named ? name : "default";
	require_plain_name("the session name", name);
	return (struct session){ .name = name,
		.named = named,
		.path = format("%s/%s", state_root(false), name),
		.folder = -1,
		.keeper_pidfd = -1 };
}

int session_open_folder(const struct session *session, const char *name)
{
	int folder = open_folder(session->folder, name);

	if (folder < 0)
		die_system("cannot open %s/%s", session->path, name);
	return folder;
}

/* A lock names its holder, and dies with it, so a reboot or a reused pid cannot mislead us. */
static pid_t lock_holder(const struct session *session, const char *name)
{
	int file = openat(session->folder, format(SESSION_LOCKS "/%s", name), O_RDONLY | O_CLOEXEC);
	struct flock lock = { .l_type = F_WRLCK };

	if (file < 0 && errno == ENOENT)
		return 0;
	if (file < 0 || fcntl(file, F_GETLK, &lock) < 0)
		die_system("cannot test the lock of %s", session->path);
	close(file);
	if (lock.l_type != F_UNLCK && lock.l_pid <= 0)
		die(EXIT_REFUSED, "unreachable",
		    "session \"%s\" is running in another container or on another host",
		    session->name);
	return lock.l_type == F_UNLCK ? 0 : lock.l_pid;
}

static void find_keeper(struct session *session)
{
	for (pid_t holder; (holder = lock_holder(session, KEEPER_LOCK)) != session->keeper;) {
		if (session->keeper_pidfd >= 0)
			close(session->keeper_pidfd);
		session->keeper = holder;
		session->keeper_pidfd = holder ? pidfd_open(holder, 0) : -1;
	}
	if (session->keeper && session->keeper_pidfd < 0)
		die_system("cannot reach process %d", session->keeper);
}

int session_actor(const struct session *session)
{
	pid_t holder = lock_holder(session, ACTOR_LOCK);
	int actor = holder ? pidfd_open(holder, 0) : -1;

	/* If the lock has changed hands meanwhile, its new holder has read the controls as they are
	 * now. */
	return actor >= 0 && lock_holder(session, ACTOR_LOCK) == holder ? actor : -1;
}

static bool has_reserve(const struct session *session)
{
	return faccessat(session->folder, SESSION_RESERVE "1", F_OK, 0) == 0;
}

void session_settle(struct session *session, const cJSON *facts)
{
	int lock = session_folder_lock_file(session->folder, TREE_LOCK);

	if ((lock < 0 && (errno == EROFS || errno == EACCES)) ||
	    (session_folder_is_full(session->folder) &&
		(session->doomed || !has_reserve(session)))) {
		if (lock >= 0)
			close(lock);
		/* It cannot be written down, but it is still so. */
		json_set_string(session->record, "status", "failed");
		json_set_string(session->record, "ended_at", "unknown");
		return;
	}
	if (lock < 0)
		die_system("cannot lock %s", session->path);
	/* If the lock stays taken, a new keeper has it, and has ended the generation itself. */
	bool alone = lock_by(lock, LOCK_EX, clock_now() + DYING_TREE_MS);

	session->record = session_folder_record(session->folder);
	if (alone && session->record && !record_has_ended(session->record))
		session->record = change_record("end", session->path, facts);
	close(lock);
	find_keeper(session);
}

void session_prune_if_due(const struct session *session)
{
	/* Where nothing can be written, verify counts them as overdue. */
	if (!session->doomed && session_folder_prune_is_due(session->folder) &&
	    faccessat(session->folder, ".", W_OK, 0) == 0)
		change_record("prune", session->path, NULL);
}

void session_look(struct session *session)
{
	if (session->folder < 0 && (session->folder = session_folder_open(session->path)) < 0)
		return;
	session_prune_if_due(session);
	find_keeper(session);
	session->record = session_folder_record(session->folder);
	if (!session->keeper && session->record && !record_has_ended(session->record))
		session_settle(session, json_object());
}

void session_glance(struct session *session)
{
	if (session->folder < 0 && (session->folder = session_folder_open(session->path)) < 0)
		return;
	if (session_folder_is_readable(session->folder))
		session_look(session);
	else
		find_keeper(session);
}

bool session_look_if_ours(struct session *session)
{
	struct stat status;

	session->folder = open_folder(AT_FDCWD, session->path);
	if (session->folder < 0 || !session_folder_is_marked(session->folder) ||
	    fstat(session->folder, &status) < 0 || status.st_uid != geteuid()) {
		session_close(session);
		return false;
	}
	if (!session_folder_is_readable(session->folder))
		return false;
	session_look(session);
	return true;
}

void session_close(struct session *session)
{
	if (session->folder >= 0)
		close(session->folder);
	if (session->keeper_pidfd >= 0)
		close(session->keeper_pidfd);
	session->folder = session->keeper_pidfd = -1;
}

void session_require(struct session *session)
{
	session_look(session);
	if (session->folder < 0)
		die(EXIT_REFUSED, "not-running",
		    "there is no session \"%s\"; see xwitness list, or xwitness start",
		    session->name);
}

cJSON *session_controls(const struct session *session)
{
	return session_folder_controls(
	    session->folder, json_integer(session->record, "generation", 0));
}

void session_refuse_if_taken_over(const struct session *session)
{
	const cJSON *refusal = session->keeper && !record_has_ended(session->record) ?
	    controls_takeover_refusal(session_controls(session)) :
	    NULL;

	if (refusal)
		json_die(EXIT_REFUSED, refusal);
}

int session_try_namespaces(const struct session *session)
{
	const cJSON *record = session->record;
	bool running = text_equal(json_string(record, "status"), "running") && session->keeper &&
	    session->keeper == json_integer(record, "supervisor_pid", 0);
	int namespaces =
	    running ? pidfd_open((pid_t)json_integer(record, "namespace_pid", 0), 0) : -1;

	/* The keeper never reaps session-ns, so if it is still alive now, that pid was the right
	 * one. */
	return namespaces >= 0 && !readable_by(session->keeper_pidfd, 0) ? namespaces : -1;
}

int session_namespaces(const struct session *session)
{
	const cJSON *record = session->record;
	const char *status = record ? json_string(record, "status") : "new";
	const char *why = json_string(json_get(record, "failure"), "message");
	int namespaces = session_try_namespaces(session);

	if (namespaces >= 0)
		return namespaces;
	if (!why && text_equal(json_string(record, "ended_by"), "program"))
		why = "its program exited";
	if (!why)
		why = text_equal(status, "running") ? "it has just ended" : status;
	die(EXIT_REFUSED, "not-running", "session \"%s\" is not running (%s); see xwitness start",
	    session->name, why);
}

char *session_root(const struct session *session)
{
	return format("/proc/%d/root", (int)json_integer(session->record, "namespace_pid", 0));
}

void session_await_end(struct session *session)
{
	if (session->keeper && !readable_by(session->keeper_pidfd, clock_now() + KEEPER_GRACE_MS))
		die(EXIT_REFUSED, "busy",
		    "session \"%s\" is taking too long to end; see xwitness stop", session->name);
	session_require(session);
}

int session_pid_namespace(const struct session *session)
{
	int pids = open(format("/proc/%d/ns/pid_for_children",
			    (int)json_integer(session->record, "namespace_pid", 0)),
	    O_RDONLY | O_CLOEXEC);

	/* Afterwards, to show that the pid was still the session's when we used it. */
	close(session_namespaces(session));
	if (pids < 0)
		die_system("cannot open the session's pid namespace");
	return pids;
}

void session_discard(struct session *session)
{
	int lock = session_folder_lock_file(session->folder, TREE_LOCK);
	const char *doomed =
	    format("%s/%s", path_parent(session->path), session_unique_name(".discarded"));

	if (lock < 0 || !lock_by(lock, LOCK_EX, clock_now() + DYING_TREE_MS))
		die(EXIT_REFUSED, "busy", "session \"%s\" is in use again, and was not deleted",
		    session->name);
	/* Moved aside first, so that an interruption cannot leave half a session under its name. */
	if (rename(session->path, doomed) == 0)
		remove_tree(doomed);
	else if (errno == ENOSPC || errno == EDQUOT)
		remove_tree(session->path);
	else
		die_system("cannot delete %s", session->path);
	close(lock);
}
