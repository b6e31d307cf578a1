/* sandbox-probe: read a process's confinement back from the kernel, and judge it. */
#include <limits.h>
#include <unistd.h>

#include "launch/probe/view.h"
#include "launch/proc.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/options.h"

static const struct syntax syntax = {
	"sandbox-probe [--allow-net-admin] [--allow-root] [--allow-our-ipc] [--allow-host-network] "
	"[--beside PID] PID | --socket PATH",
	"socket= beside= allow-net-admin allow-root allow-our-ipc allow-host-network",
	.command_at = 0
};

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *socket = option_value(&arguments, "--socket", NULL);
	const char *beside = option_value(&arguments, "--beside", NULL);
	struct exceptions exceptions = { option_given(&arguments, "--allow-root"),
		option_given(&arguments, "--allow-net-admin"),
		option_given(&arguments, "--allow-our-ipc"),
		option_given(&arguments, "--allow-host-network") };
	struct list faults = { 0 };
	struct view view, own;
	pid_t process;

	options_expect(&arguments, socket ? 0 : 1, socket ? 0 : 1);
	if (socket)
		close(proc_connect(socket, &process));
	else
		process = require_int("PID", arguments.operands.items[0], 1, INT_MAX);
	if (!view_take(beside ? require_int("--beside", beside, 1, INT_MAX) : getpid(), &own) ||
	    !view_take(process, &view))
		die_system("cannot read /proc/%d", process);
	confine(&(struct confinement){ 0 });
	cJSON *facts = view_describe(&view, &own);

	judge_sandbox(facts, exceptions, &faults);
	if (faults.count) {
		die_add_details(json_compact(facts));
		die(EXIT_REFUSED, "unconfined", "process %d is not confined: %s", process,
		    list_join(&faults, "; "));
	}
	json_print(facts);
	return EXIT_DONE;
}
