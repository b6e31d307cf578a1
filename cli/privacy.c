/* What a tool may see of the guest: sensitive regions, and the sandboxed readers of its text. */
#include "cli/action.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/address.h"
#include "lib/base/die.h"
#include "lib/session/helpers.h"
#include "lib/session/records.h"
#include "lib/session/scratch.h"

/* Without an answer the tool refuses, and that is logged; so a failure here is left to it. */
void action_add_tree(struct action *action)
{
	int line =
		unix_connect(format("%s" SCRATCH_CONTROLS "/socket", session_root(action->session)),
		    SOCK_STREAM | SOCK_NONBLOCK),
	    dead[2];

	close(session_namespaces(action->session));
	if (line < 0 || fcntl(line, F_SETFL, 0) < 0) {
		make_socket_pair(SOCK_STREAM, dead);
		close(dead[1]);
		line = dead[0];
	}
	LIST_ADD(&action->plan.options, "--a11y-fd", plan_pass(&action->plan, line));
}

void action_add_privacy(struct action *action)
{
	json_each (place, action->plan.configuration->sensitive)
		LIST_ADD(&action->plan.options, "--sensitive", json_compact(place));
	if (action->plan.configuration->a11y)
		action_add_tree(action);
}

cJSON *sensitive_refusal(
    const struct arguments *arguments, const struct configuration *configuration)
{
	if (!configuration->sensitive || option_given(arguments, "--show-sensitive"))
		return NULL;
	return json_error("sensitive",
	    "the profile has sensitive regions, which this would show unblanked; see "
	    "--show-sensitive");
}

void refuse_logged(const struct session *session, const char *name, const cJSON *refusal)
{
	if (!refusal)
		return;
	cJSON *facts = json_copy(refusal);

	json_set_string(facts, "outcome", "refused");
	record_event(session->path, name, facts, NULL, true);
	json_die(EXIT_REFUSED, refusal);
}

void action_add_reader(struct action *action)
{
	if (action->plan.configuration->ocr)
		action_add_helper(
		    action, "--ocr-fd", helper_for_reading(action->plan.configuration));
	else
		LIST_ADD(&action->plan.options, "--ocr-fd", "-1");
}
