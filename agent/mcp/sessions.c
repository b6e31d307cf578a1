#include "agent/mcp/sessions.h"

#include <signal.h>
#include <stdio.h>

#include "lib/base/clock.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/session/session-folder.h"

enum { AT_ONCE = 4 };

/* The first is the operator's, and has no server. A free place has no name. */
static struct place {
	struct screen screen;
	struct child server;
	char name[PLAIN_NAME_LIMIT + 1];
} places[1 + AT_ONCE];

static const struct arguments *options;
static const cJSON *offers;
static int64_t starts_left;

void sessions_begin(const struct arguments *arguments)
{
	options = arguments;
	offers = option_objects(arguments, "--offer");
	starts_left = require_integer(
	    "--max-starts", option_value(arguments, "--max-starts", "1000000"), 0, INT32_MAX);
	places[0].screen =
	    (struct screen){ arguments, .session = option_value(arguments, "--session", NULL) };
}

const cJSON *sessions_offers(void)
{
	return offers;
}

static bool has_ended(const struct place *place)
{
	return place->server.pid && readable_by(place->server.pidfd, 0);
}

/* Of the sessions that the model has started. */
static bool any_runs(void)
{
	bool runs = false;

	for (size_t i = 1; i < LENGTH(places); i++)
		runs |= places[i].server.pid && !has_ended(&places[i]);
	return runs;
}

struct screen *sessions_find(struct fields *fields, struct answer *answer)
{
	const char *name = field_text(fields, "session", false);
	struct list known = { 0 };
	struct screen *found = NULL;
	bool running_only = !name && any_runs();

	for (struct place *place = places; place < places + LENGTH(places); place++) {
		if (running_only && has_ended(place))
			continue;
		LIST_ADD(&known, place->screen.session);
		if (place->screen.session && (!name || text_equal(name, place->screen.session)))
			found = &place->screen;
	}
	if (!answer_accepts(answer, fields))
		return NULL;
	if (found && (name || known.count == 1))
		return *found->folder || screen_open(found, answer) ? found : NULL;
	answer_refuse(answer, "no-session",
	    known.count ? format("\"session\" must be one of: %s", list_join(&known, ", ")) :
			  "there is no session yet; call start");
	return NULL;
}

/* Or a model could slip out from under a pause or a takeover, by stopping that session or starting
 * another. */
static bool none_is_held(struct answer *answer)
{
	for (const struct place *place = places; place < places + LENGTH(places); place++) {
		struct answer status = { 0 };

		if (!place->screen.session ||
		    !screen_run(&place->screen, "status", NULL, NULL, &status))
			continue;
		if (json_true(status.said, "paused"))
			return answer_refuse(answer, "paused", "the operator has paused a session");
		if (json_get(status.said, "takeover"))
			return answer_refuse(
			    answer, "taken-over", "a person has control of a session");
	}
	return true;
}

static void end(struct place *place)
{
	kill(place->server.pid, SIGTERM);
	process_wait(place->server);
	*place = (struct place){ 0 };
}

static bool serve(struct place *place, const char *profile, struct answer *answer)
{
	struct list words = { 0 };

	list_add_option(&words, "--profile", profile);
	list_extend(&words, options->operands.items);
	struct called called =
	    call_serve(place->screen.session, words.items, false, &place->server);

	if (called.ok)
		return true;
	*place = (struct place){ 0 };
	/* Its message, with the host's paths, has gone to the operator. */
	return answer_refuse(answer, json_string(called.said, "error"),
	    "the program did not start; the server's log has the cause");
}

static const cJSON *choose_offer(struct fields *fields)
{
	struct list names = { 0 };

	json_each (offer, offers)
		list_add(&names, json_string(offer, "name"));
	if (!names.count) {
		fields_refuse(fields, "the operator has offered nothing to start");
		return NULL;
	}
	return cJSON_GetArrayItem(
	    offers, field_choice(fields, "profile", names.items, names.count == 1 ? 0 : -1));
}

struct screen *sessions_start(struct fields *fields, struct answer *answer)
{
	const cJSON *offer = choose_offer(fields);
	struct place *place = places + 1;

	if (!answer_accepts(answer, fields) || !none_is_held(answer))
		return NULL;
	for (size_t i = 1; i < LENGTH(places); i++)
		if (has_ended(&places[i]))
			end(&places[i]);
	while (place < places + LENGTH(places) && place->screen.session)
		place++;
	if (!starts_left || place == places + LENGTH(places)) {
		answer_refuse(answer, "over-budget",
		    starts_left ? "too many sessions are running; stop one" :
				  "the operator allows no more sessions");
		return NULL;
	}
	snprintf(place->name, sizeof(place->name), "%s", session_unique_name("mcp"));
	place->screen = (struct screen){ options, .session = place->name };
	if (!serve(place, json_string(offer, "profile"), answer))
		return NULL;
	starts_left--;
	warn("started session %s", place->screen.session);
	return screen_open(&place->screen, answer) ? &place->screen : NULL;
}

bool sessions_stop(struct screen *screen, struct answer *answer)
{
	if (screen == &places[0].screen)
		return answer_refuse(
		    answer, "not-allowed", "that session is the operator's to stop");
	if (!none_is_held(answer))
		return false;
	end((struct place *)screen);
	return true;
}

void sessions_end(void)
{
	for (size_t i = 1; i < LENGTH(places); i++)
		if (places[i].server.pid)
			kill(places[i].server.pid, SIGTERM);
	for (size_t i = 1; i < LENGTH(places); i++)
		if (places[i].server.pid)
			end(&places[i]);
}
