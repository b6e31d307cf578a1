#include "lib/command/request.h"

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/x11/locator.h"

#define STATES                                                                                     \
	"focused", "editable", "checked", "pressed", "selected", "expanded", "modal", "busy",      \
	    "disabled", "offscreen"

static void require_states(const cJSON *states)
{
	struct list known = { 0 };

	LIST_ADD(&known, STATES);
	json_each (state, states)
		if (!text_is_among(state->valuestring, known.items))
			die_usage("there is no state \"%s\"; they are %s", state->valuestring,
			    list_join(&known, ", "));
}

struct request control_wait_request(const struct arguments *arguments)
{
	const char *timeout = option_value(arguments, "--timeout", NULL);
	const char *whole = option_choice(arguments, WORDS("--gone", "--count", "--outline"));
	struct request request = { "wait", json_object(), .choice = choice_read(arguments, NULL) };

	options_expect(arguments, 0, 0);
	json_set_string(request.parameters, "condition",
	    text_equal(whole, "--outline") ? "outline" : "control");
	json_merge(request.parameters, command_parameters(VERB_CONTROL_WAIT, arguments), NULL);
	json_set_integer(request.parameters, "timeout_ms",
	    timeout ? require_seconds("--timeout", timeout) : WAIT_TIMEOUT_MS);
	if (!json_get(request.parameters, "node") && !text_equal(whole, "--outline"))
		die_usage("name a control, with --role, --name, --name-matches or --node");
	option_needs(arguments, WORDS("--state", "--not-state", "--value"), !whole,
	    "one control, not --gone, --count or --outline");
	locator_prepare(json_get(request.parameters, "node"));
	require_states(json_get(request.parameters, "states"));
	require_states(json_get(request.parameters, "not_states"));
	return request;
}
