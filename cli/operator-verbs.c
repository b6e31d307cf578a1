/* What an operator does to a session that something else is driving; and starting the agent's
 * servers. */
#include <signal.h>
#include <string.h>
#include <sys/pidfd.h>

#include "cli/configure/configure.h"
#include "cli/verbs.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/session-folder.h"

enum { INTERRUPTION_MS = 10000 };

static int decide(const struct arguments *arguments, struct session *session, const char *decision)
{
	struct buffer output = { 0 };

	session_require(session);
	session_namespaces(session);
	struct list words = { 0 };

	LIST_ADD(
	    &words, path_installed(BIN_FOLDER "/recordctl"), "decide", session->path, decision);
	if (arguments->operands.count)
		LIST_ADD(&words, "--attempt", arguments->operands.items[0]);
	struct command command = { .words = words.items };
	int status = process_capture(&command, &output), actor = session_actor(session);

	/* Even after a failure: a pause holds although it could not be logged. */
	if (actor >= 0)
		pidfd_send_signal(actor, CONTROLS_SIGNAL, NULL, 0);
	if (actor >= 0 && text_equal(decision, "pause") &&
	    !readable_by(actor, clock_now() + INTERRUPTION_MS))
		die(EXIT_REFUSED, "timeout",
		    "the session is paused, but the input that was under way has not ended");
	if (!write_all(1, output.data, output.length))
		die_system("cannot write the result");
	return status;
}

int verb_pause(const struct arguments *arguments, struct session *session)
{
	return decide(arguments, session, "pause");
}

int verb_resume(const struct arguments *arguments, struct session *session)
{
	return decide(arguments, session, "resume");
}

int verb_approve(const struct arguments *arguments, struct session *session)
{
	return decide(arguments, session, "approve");
}

int verb_deny(const struct arguments *arguments, struct session *session)
{
	return decide(arguments, session, "deny");
}

/* The uses of the options that those verbs have, but for the session and the profile. */
static void add_options_of(struct list *words, const struct arguments *arguments, uint64_t verbs)
{
	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_use *use = &arguments->uses[i];

		if (!text_is_among(use->name, WORDS("--session", "--profile")) &&
		    command_option(VERB_MCP, AS_COMMAND, use->name)->verbs & verbs)
			LIST_ADD(words, use->name, use->value);
	}
}

int verb_act(const struct arguments *arguments, struct session *session)
{
	struct list words = { 0 };

	LIST_ADD(&words, path_installed(LIBEXEC_FOLDER "/agent-act"), "--session", session->name);
	add_options_of(&words, arguments, FOR(ACT));
	process_become(&(struct command){ .words = words.items });
}

/* Each is tried now, so that the operator hears of a mistake, and not the model. */
static void add_offer(struct list *words, const struct arguments *arguments, const char *profile)
{
	struct arguments trial = *arguments;

	trial.uses = NULL;
	trial.use_count = 0;
	for (size_t i = 0; i < arguments->use_count; i++)
		arguments_add(&trial, arguments->uses[i].name, arguments->uses[i].value);
	if (profile)
		arguments_add(&trial, "--profile", profile);
	const struct configuration *configuration = configure(&trial, NULL);
	const char *name = path_name(
	    profile ? json_string(configuration->profile, "path") : arguments->operands.items[0]);
	const char *description = configuration->description;
	cJSON *offer = json_object();

	json_set_string(
	    offer, "name", format("%.*s", (int)strcspn(name, profile ? "." : ""), name));
	json_set_string(offer, "description", description);
	json_set_string(offer, "profile", profile);
	LIST_ADD(words, "--offer", json_compact(offer));
}

int verb_mcp(const struct arguments *arguments, struct session *session)
{
	struct list profiles = option_values(arguments, "--profile"), words = { 0 };

	list_add(&words, path_installed(LIBEXEC_FOLDER "/agent-mcp"));
	if (!profiles.count && (arguments->operands.count || profile_name(arguments)))
		add_offer(&words, arguments, profile_name(arguments));
	for (size_t i = 0; i < profiles.count; i++)
		add_offer(&words, arguments, profiles.items[i]);
	if (words.count == 1 && !session->named)
		die_usage("name what a model may start, with --profile or a program; or what it "
			  "may use, with --session");
	if (session->named)
		LIST_ADD(&words, "--session", session->name);
	/* Or a model could renew its budget by starting again. */
	if (option_given(arguments, "--max-actions") || option_given(arguments, "--max-seconds"))
		LIST_ADD(&words, "--max-starts", "1");
	add_options_of(&words, arguments, FOR(ACT) | FOR(MCP));
	list_add(&words, "--");
	add_options_of(&words, arguments, FOR(START));
	list_add(&words, "--");
	list_extend(&words, arguments->operands.items);
	process_become(&(struct command){ .words = words.items });
}
