/* The checks that must have passed before the guest runs. They run side by side. */
#include "launch/keeper/keeper.h"

#include <fcntl.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/path.h"

static bool admit_sandbox(struct keeper *keeper, int64_t deadline)
{
	const cJSON *network = keeper->configuration->network;
	struct list probe = { 0 };

	if (!keeper_await_flag(keeper, &keeper->guest_waiting, deadline))
		return false;
	LIST_ADD(&probe, path_installed(LIBEXEC_FOLDER "/sandbox-probe"),
	    format("%d", keeper->guest_init));
	list_add_if(&probe, json_true(network, "net_admin"), "--allow-net-admin");
	list_add_if(&probe, keeper->configuration->keep_root, "--allow-root");
	if (network)
		keeper_note(keeper, "network", json_read_back(keeper->network_report));
	return keeper_note(keeper, "sandbox",
	    keeper_run(keeper, &(struct command){ .words = probe.items }, NULL, deadline));
}

/* Whichever sandbox is ready first is checked first. The files' last check follows the server's
 * start. */
static bool admit_all(struct keeper *keeper, int64_t deadline)
{
	int gate;
	struct helper rehash = hashing_check(keeper, &gate);

	keeper_expect_change(keeper, "amend");
	while (!keeper->guest_waiting && !keeper_must_end(keeper) &&
	    keeper_await(keeper, keeper->server, deadline) == WOKE_NEWS)
		continue;
	bool guest_is_first = keeper->guest_waiting && !readable_by(keeper->server, 0);
	bool fit = (!guest_is_first || admit_sandbox(keeper, deadline)) &&
	    keeper_await_descriptor(keeper, keeper->server, deadline);

	close(gate);
	if (fit) {
		struct server_checks checks = server_begin_checks(keeper);

		fit = guest_is_first || admit_sandbox(keeper, deadline);
		fit &= server_admit(keeper, checks, deadline);
	}
	return keeper_note(keeper, "execution", keeper_collect(keeper, rehash, deadline)) && fit;
}

/* A service that waits to read this FIFO goes on while the descriptor is open. */
static int release_services(const struct keeper *keeper, const char *fifo)
{
	return openat(keeper->scratch, fifo, O_RDWR | O_CLOEXEC);
}

/* A service that waits to write to it then goes on. */
static int listen_to(const struct keeper *keeper, const char *fifo)
{
	return openat(keeper->scratch, fifo, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static bool await_manager(struct keeper *keeper, int64_t deadline)
{
	int released = release_services(keeper, "x-ready"), line = listen_to(keeper, "wm-ready");
	bool ready = keeper_await_descriptor(keeper, line, deadline);

	close(released);
	close(line);
	return ready;
}

static bool await_trace(struct keeper *keeper, int64_t deadline)
{
	int observer = listen_to(keeper, "observer-ready"),
	    tracer = listen_to(keeper, "trace-ready");
	bool ready = keeper_await_line(keeper, observer, deadline,
			 "the observer of input did not start; see xwitness log supervisor") &&
	    keeper_await_line(
		keeper, tracer, deadline, "the tracer did not start; see xwitness log supervisor");

	close(observer);
	close(tracer);
	return ready;
}

bool guest_admit(struct keeper *keeper, const cJSON *settings, int64_t deadline)
{
	const struct configuration *configuration = keeper->configuration;

	scratch_put_settings(keeper, settings);
	guest_environment_mask(keeper);
	/* Xvfb makes its socket first, and then has long to go, so the sandbox is built meanwhile.
	 */
	int released = release_services(keeper, "settings-ready");
	bool fit = keeper_await_flag(keeper, &keeper->socket_made, deadline);

	if (fit)
		close(keeper->socket_gate);
	fit = fit && hashing_finish(keeper, deadline) && admit_all(keeper, deadline);
	close(released);
	return fit && (!configuration->wm || await_manager(keeper, deadline)) &&
	    (!configuration->trace || await_trace(keeper, deadline)) &&
	    forward_start(keeper, deadline) && proxy_start(keeper, deadline);
}
