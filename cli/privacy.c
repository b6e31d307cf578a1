/* What a tool may see of the guest: sensitive regions, and the sandboxed readers of its text. */
#include "cli/action.h"

#include "lib/base/die.h"
#include "lib/session/records.h"
#include "lib/session/scratch.h"
#include "lib/session/trees.h"

static struct list sandbox_words(const struct configuration *configuration)
{
	struct list words = { 0 };

	list_add(&words, "sandbox");
	list_add_option(&words, "--user", configuration->user);
	return words;
}

static struct list a11y_words(const struct configuration *configuration)
{
	struct list words = sandbox_words(configuration);

	LIST_ADD(&words, "--env", "AT_SPI_BUS_ADDRESS=" GUEST_BUS_ADDRESS, "--ro",
	    SCRATCH_BUS "/socket", GUEST_BUS, "--ro", SCRATCH_PROGRAMS "/xa11y", "/session/xa11y",
	    "/session/xa11y");
	return words;
}

void action_add_tree(struct action *action)
{
	struct list words = a11y_words(action->plan.configuration);

	list_add(&words, "serve");
	action_add_helper(action, "--a11y-fd", words);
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
	struct list words = sandbox_words(action->plan.configuration);

	LIST_ADD(&words, "--env", "PATH=/session", "--ro", SCRATCH_PROGRAMS "/tesseract",
	    "/session/tesseract", "--ro", SCRATCH_PROGRAMS "/xocr", "/session/xocr",
	    "/session/xocr");
	if (action->plan.configuration->ocr)
		action_add_helper(action, "--ocr-fd", words);
	else
		LIST_ADD(&action->plan.options, "--ocr-fd", "-1");
}
