/* What an operator does to a session that something else is driving; and starting the agent's
 * servers. */
#include <signal.h>
#include <string.h>
#include <sys/pidfd.h>

#include "cli/action.h"
#include "cli/configure/configure.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/origin.h"
#include "lib/session/session-folder.h"

enum { INTERRUPTION_MS = 10000 };

/* Returns the recorder that was told, or -1. */
static int announce_controls(const struct session *session)
{
	int actor = session_actor(session);

	if (actor >= 0)
		pidfd_send_signal(actor, CONTROLS_SIGNAL, NULL, 0);
	return actor;
}

void interrupt_input(const struct session *session)
{
	int actor = announce_controls(session);

	if (actor >= 0 && !readable_by(actor, clock_now() + INTERRUPTION_MS))
		die(EXIT_REFUSED, "timeout",
		    "further input is refused, but the input that was under way has not ended");
}

void release_input(struct session *session)
{
	struct arguments arguments = command_parse(VERB_RELEASE, AS_COMMAND, WORDS("--"));

	origin_set_operator(true);
	struct action action =
	    action_begin(plan_release(&arguments, configuration_of(session->record)), session);
	struct reply reply = action_run(&action, WORDS("input"));

	if (reply.status)
		die((enum exit_status)reply.status, json_string(reply.said, "error"),
		    "the command succeeded, but a key or a button may still be down: %s",
		    json_string(reply.said, "message"));
}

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
	int status = process_capture(&command, &output);
	bool pausing = text_equal(decision, "pause");

	/* Even after a failure: a pause holds although it could not be logged. */
	if (pausing)
		interrupt_input(session);
	else
		announce_controls(session);
	/* A button that stayed down would go on dragging, and a key repeating. */
	if (pausing && !status && json_first(json_get(session_controls(session), "held")))
		release_input(session);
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
