/* What a tool may see of the guest: sensitive regions, and the sandboxed readers of its text. */
#include "cli/action.h"

#include "lib/base/die.h"
#include "lib/session/records.h"
#include "lib/session/scratch.h"
#include "lib/session/trees.h"

static struct list sandbox_words(const struct action *action)
{
	const char *user = action->configuration->user;
	struct list words = { 0 };

	LIST_ADD(&words, "sandbox", user ? "--user" : NULL, user);
	return words;
}

struct list action_a11y_words(const struct action *action)
{
	struct list words = sandbox_words(action);

	LIST_ADD(&words, "--env", "AT_SPI_BUS_ADDRESS=" GUEST_BUS_ADDRESS, "--ro",
	    SCRATCH_BUS "/socket", GUEST_BUS, "--ro", SCRATCH_PROGRAMS "/xa11y", "/session/xa11y",
	    "/session/xa11y");
	return words;
}

void action_add_privacy(struct action *action)
{
	json_each (place, action->configuration->sensitive)
		LIST_ADD(&action->tool, "--sensitive", json_compact(place));
	struct list words = action_a11y_words(action);

	list_add(&words, "serve");
	if (action->configuration->a11y)
		action_add_helper(action, "--a11y-fd", words);
}

void action_refuse_if_sensitive(const struct action *action, const char *name)
{
	if (!action->configuration->sensitive ||
	    option_given(action->arguments, "--show-sensitive"))
		return;
	cJSON *refusal = json_error("sensitive",
		  "the profile has sensitive regions, which this would show unblanked; see "
		  "--show-sensitive"),
	      *facts = json_copy(refusal);

	json_set_string(facts, "outcome", "refused");
	if (!action->session->imagined)
		record_event(action->session->path, name, facts, NULL, true);
	json_die(EXIT_REFUSED, refusal);
}

void action_add_reader(struct action *action)
{
	struct list words = sandbox_words(action);

	LIST_ADD(&words, "--env", "PATH=/session", "--ro", SCRATCH_PROGRAMS "/tesseract",
	    "/session/tesseract", "--ro", SCRATCH_PROGRAMS "/xocr", "/session/xocr",
	    "/session/xocr");
	if (action->configuration->ocr)
		action_add_helper(action, "--ocr-fd", words);
	else
		LIST_ADD(&action->tool, "--ocr-fd", "-1");
}
