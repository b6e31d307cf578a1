#include "cli/scribe.h"

#include "cli/action.h"
#include "lib/base/die.h"
#include "lib/base/path.h"
#include "lib/session/scratch.h"

void scribe_become(const struct arguments *arguments, struct session *session, int viewer)
{
	const struct configuration *configuration = configuration_of(session->record);
	struct plan plan = { VERB_TAKEOVER, arguments, configuration, .input = -1,
		.needs = NEEDS_CAMERA };
	struct list words = { 0 };

	LIST_ADD(&words, SCRATCH "/" LIBEXEC_FOLDER "/trace-scribe", "--viewer-fd",
	    plan_pass(&plan, viewer), "--hot-key", option_value(arguments, "--scribe", NULL));
	list_add_option(
	    &words, "--screen-number", option_value(arguments, "--screen-number", NULL));
	add_kind_options(&words, configuration);
	struct action action = action_begin(plan, session);
	struct command command = action.plan.passed;

	list_extend(&words, action.plan.options.items);
	command.words = words.items;
	command.environment = WORDS(JOINED_ENVIRONMENT, die_command_variable());
	command.namespaces = session_namespaces(session);
	process_become(&command);
}
