/* What must be so before the guest runs, and before the session counts as running. */
#include "launch/keeper/keeper.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/param.h>
#include <unistd.h>

#include "launch/keeper/clues.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/guest-protocol.h"
#include "lib/session/scratch.h"

enum { WAITER_GRACE_MS = 3000 };

static const cJSON *readiness(const struct keeper *keeper)
{
	return keeper->configuration->ready;
}

/* The program then starts only when its caller brings the stdio, and no gate waits for it. */
static bool in_foreground(const struct keeper *keeper)
{
	return keeper->configuration->foreground;
}

static struct list markers(const struct keeper *keeper)
{
	return json_strings(json_get(readiness(keeper), "log"));
}

static bool record_sandbox(struct keeper *keeper, int64_t deadline)
{
	const cJSON *network = keeper->configuration->network;
	struct list probe = { 0 };

	LIST_ADD(&probe, path_installed(LIBEXEC_FOLDER "/sandbox-probe"),
	    format("%d", keeper->guest_init));
	if (json_true(network, "net_admin"))
		list_add(&probe, "--allow-net-admin");
	if (keeper->configuration->keep_root)
		list_add(&probe, "--allow-root");
	return keeper_note(keeper, "sandbox", probe.items, NULL, deadline) &&
	    (!network ||
		keeper_note(
		    keeper, "network", NULL, json_read_back(keeper->network_report), deadline));
}

static bool start_time_service(struct keeper *keeper, int64_t deadline)
{
	if (!keeper->configuration->time_service)
		return true;
	/* If it has gone, its finish script will say so. */
	write_all(keeper->time_service, "go\n", 3);
	return keeper_await_flag(keeper, &keeper->time_ready, deadline);
}

/* Xvfb makes its socket first, and then has long to go. Not inotify, whose instances are few and
 * slow to close. */
static bool await_socket(struct keeper *keeper, int64_t deadline)
{
	int notices = signal_descriptor((const int[]){ SIGIO, 0 });

	if (fcntl(keeper->sockets, F_NOTIFY, DN_CREATE) < 0)
		die_system("cannot watch for the X server's socket");
	bool made = faccessat(keeper->sockets, "X0", F_OK, AT_SYMLINK_NOFOLLOW) == 0 ||
	    keeper_await_descriptor(keeper, notices, deadline);

	close(notices);
	return made;
}

/* guest/admit opens this FIFO and closes it again, once the server and the rehash have passed. */
static bool await_admission(struct keeper *keeper, int64_t deadline)
{
	int fifo = openat(keeper->scratch, "admitted", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	bool admitted = keeper_await_descriptor(keeper, fifo, deadline);

	close(fifo);
	return admitted;
}

/* The program runs only once the kernel's account of its sandbox is on disk, and is good. */
static bool release_guest(struct keeper *keeper, int64_t deadline)
{
	struct list texts = markers(keeper);

	if (!keeper_await_flag(keeper, &keeper->guest_waiting, deadline) ||
	    !record_sandbox(keeper, deadline) || !forward_start(keeper, deadline) ||
	    !proxy_start(keeper, deadline) || !await_admission(keeper, deadline) ||
	    !start_time_service(keeper, deadline))
		return false;
	for (int i = 0; i < (int)texts.count; i++) {
		keeper_watch(keeper, WATCH_FIRST_MARKER + i, texts.items[i]);
		if (!keeper_await_flag(keeper, &keeper->armed[WATCH_FIRST_MARKER + i], deadline))
			return false;
	}
	keeper_tell_guest(keeper, GUEST_GO, in_foreground(keeper));
	return in_foreground(keeper) ||
	    keeper_await_flag(keeper, &keeper->ending.guest_started, deadline);
}

static bool awaits_time(const struct keeper *keeper)
{
	return keeper->configuration->time_service && !keeper->time_served &&
	    !in_foreground(keeper);
}

/* The first gate besides the window that is still shut; or NULL. */
static const bool *shut_gate(const struct keeper *keeper)
{
	if (awaits_time(keeper))
		return &keeper->time_served;
	for (size_t i = 0, count = markers(keeper).count; i < count; i++)
		if (!keeper->seen[WATCH_FIRST_MARKER + i])
			return &keeper->seen[WATCH_FIRST_MARKER + i];
	return NULL;
}

/* Every such gate, since a user may not try twice. */
static char *name_shut_gates(const struct keeper *keeper)
{
	struct list texts = markers(keeper), names = { 0 };

	list_add_if(&names, awaits_time(keeper), "request for the time");
	for (size_t i = 0; i < texts.count; i++)
		if (!keeper->seen[WATCH_FIRST_MARKER + i])
			list_add(&names, format("\"%s\" in its output", texts.items[i]));
	return list_join(&names, ", and no ");
}

static void fail_at_gate(
    struct keeper *keeper, const char *program, const char *code, const char *problem)
{
	keeper_fail(keeper, code,
	    format("%s %s, but %s%s%s; see --timeout", program,
		program == keeper->ending.program ? "is running" : "was started", problem,
		awaits_time(keeper) ? clues_of_time_service(keeper) : "", clues_of_guest(keeper)));
}

/* Returns the window, or an empty object if none is wanted; NULL if none came. */
static cJSON *await_window(
    struct keeper *keeper, const char *program, const cJSON *ready, int64_t deadline)
{
	struct list words = { 0 };

	if (cJSON_IsFalse(json_get(ready, "window")))
		return json_object();
	LIST_ADD(&words, SCRATCH_PROGRAMS "/xwait", "--any", "--timeout",
	    format("%.3f", (double)MAX(deadline - clock_now(), 0) / 1000));
	add_kind_options(&words, keeper->configuration);
	if (json_string(ready, "window_kind"))
		LIST_ADD(&words, "--window-kind", json_string(ready, "window_kind"));
	if (json_string(ready, "title"))
		LIST_ADD(&words, "--title", json_string(ready, "title"));
	struct command waiter = { .words = words.items,
		.environment = WORDS(JOINED_ENVIRONMENT),
		.namespaces = keeper->holder.pidfd };
	cJSON *window = keeper_run(keeper, &waiter, NULL, deadline + WAITER_GRACE_MS);
	const cJSON *failure = keeper->ending.failure;

	if (text_equal(json_string(failure, "error"), "timeout"))
		fail_at_gate(keeper, program, "no-window",
		    format("%s%s%s", json_string(failure, "message"),
			shut_gate(keeper) ? "; there was also no " : "", name_shut_gates(keeper)));
	return window;
}

/* The shims write these from inside the sandbox, so they are the guest's word. */
static bool record_markers(struct keeper *keeper)
{
	struct list texts = markers(keeper);
	cJSON *noted = json_object();

	json_set_bool(noted, "self_reported", true);
	json_set_strings(noted, "observed", &texts);
	return !texts.count ||
	    keeper_note(
		keeper, "log_markers", NULL, noted, clock_now() + TEARDOWN_MS + WAITER_GRACE_MS);
}

/* One after another, so that their windows are stacked in the same order each time. */
static bool start_further_programs(struct keeper *keeper, int64_t deadline)
{
	/* Before the first program is known to be up, any other process could pass for its heir. */
	keeper_tell_guest(keeper, GUEST_READY, 0);
	json_each (further, keeper->configuration->also)
		if (!also_start(keeper, further, deadline) ||
		    !await_window(
			keeper, path_name(json_string(further, "path")), further, deadline))
			return false;
	return true;
}

cJSON *gates_pass(struct keeper *keeper, int64_t deadline)
{
	if (!await_socket(keeper, deadline))
		return NULL;
	/* While we hold this FIFO, nobody blocks on it. */
	int begun = openat(keeper->scratch, "x-begun", O_RDWR | O_CLOEXEC);
	cJSON *window = release_guest(keeper, deadline) ?
	    await_window(keeper, keeper->ending.program, readiness(keeper), deadline) :
	    NULL;

	close(begun);
	for (const bool *gate; window && (gate = shut_gate(keeper));) {
		if (keeper_await_flag(keeper, gate, deadline))
			continue;
		if (keeper->ending.timed_out)
			fail_at_gate(keeper, keeper->ending.program, "timeout",
			    format("there was no %s in time", name_shut_gates(keeper)));
		return NULL;
	}
	return window && record_markers(keeper) && start_further_programs(keeper, deadline) ?
	    window :
	    NULL;
}
