/* What a tool may see of the guest: sensitive regions, and the sandboxed readers of its text. */
#include "cli/action.h"

#include "lib/base/die.h"
#include "lib/session/helpers.h"
#include "lib/session/records.h"

void action_add_tree(struct action *action)
{
	action_add_helper(action, "--a11y-fd", helper_for_controls(action->plan.configuration));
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
