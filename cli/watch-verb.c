/* watch, takeover and handback: a person at a VNC viewer, beside the agent or in its place. */
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/action.h"
#include "cli/live-view.h"
#include "cli/scribe.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/session/origin.h"
#include "lib/session/records.h"

/* A flock, held by whoever changes the view, so that it always fits the controls. */
#define VIEW_LOCK "view"

static void lock_view(struct session *session)
{
	session_require(session);
	close(session_namespaces(session));
	int lock = session_folder_lock_file(session->folder, VIEW_LOCK);

	if (lock < 0)
		die_system("cannot lock %s", session->path);
	if (!lock_by(lock, LOCK_EX, clock_now() + WAIT_TIMEOUT_MS))
		die(EXIT_REFUSED, "busy", "another command is still changing the live view");
	origin_set_operator(true);
}

static bool log_view(const struct session *session, const char *action, const cJSON *parameters)
{
	cJSON *facts = json_object();

	json_set(facts, "parameters", json_copy(parameters));
	return record_event(session->path, action, facts, NULL, true) == EXIT_DONE;
}

static bool log_opening(const struct live_view *view, const char *action, cJSON *parameters)
{
	json_set(parameters, "programs", view->programs);
	return log_view(view->session, action, parameters);
}

static void require_logged(bool logged)
{
	if (!logged)
		die(EXIT_SYSTEM, "not-recorded",
		    "cannot write the action log, so there is no live view");
}

int verb_watch(const struct arguments *arguments, struct session *session)
{
	cJSON *result = json_object();

	lock_view(session);
	session_refuse_if_taken_over(session);
	struct live_view view = live_view_find(arguments, session);

	json_set_bool(result, "watching", !option_given(arguments, "--stop"));
	if (option_given(arguments, "--stop")) {
		live_view_take_down(session);
		require_logged(log_view(session, "watch-ended", json_object()));
	} else {
		refuse_logged(session, "watch",
		    sensitive_refusal(arguments, configuration_of(session->record)));
		live_view_prepare(&view, result);
		require_logged(log_opening(&view, "watch", json_copy(result)));
		if (!live_view_open(&view, false, result))
			live_view_fail();
	}
	json_print(result);
	return EXIT_DONE;
}

/* If the display does not answer there are none, and the record keeps no title from then on. */
static cJSON *present_titles(struct session *session)
{
	struct arguments arguments =
	    command_parse(VERB_WINDOWS, AS_COMMAND, WORDS("--timeout", "5"));
	struct action action =
	    action_begin(plan_windows(&arguments, configuration_of(session->record)), session);
	struct reply reply = action_run(&action, NULL);
	cJSON *facts = json_object(), *titles = json_set(facts, "titles", json_array());

	json_each (window, json_get(reply.said, "windows"))
		json_append(titles, json_text(json_string(window, "window_title")));
	return facts;
}

int verb_takeover(const struct arguments *arguments, struct session *session)
{
	cJSON *result = json_object();
	bool logged = true;
	int scribe[2] = { 0, 0 };

	lock_view(session);
	struct live_view view = live_view_find(arguments, session);

	if (option_given(arguments, "--scribe"))
		make_socket_pair(SOCK_SEQPACKET, scribe);
	view.scribe = scribe[0];
	refuse_logged(
	    session, "takeover", sensitive_refusal(arguments, configuration_of(session->record)));
	json_set_bool(result, "taken_over", true);
	live_view_prepare(&view, result);
	const cJSON *begun = change_record("takeover", session->path, present_titles(session));

	interrupt_input(session);
	if (!json_true(begun, "logged")) {
		/* It takes the turn, so any capture has ended before the person begins. */
		release_input(session);
		cJSON *parameters = json_object();

		json_merge(parameters, result, WORDS("x11vnc_sha256"));
		logged = log_opening(&view, "takeover", parameters);
	}
	if (!logged || !live_view_open(&view, true, result)) {
		change_record("handback", session->path, NULL);
		require_logged(logged);
		live_view_fail();
	}
	json_merge(result, begun, WORDS("help"));
	json_print(result);
	if (view.scribe)
		scribe_become(arguments, session, scribe[1]);
	return EXIT_DONE;
}

int verb_handback(const struct arguments *arguments, struct session *session)
{
	(void)arguments;
	lock_view(session);
	bool taken_over = controls_takeover_refusal(session_controls(session)) != NULL;

	/* The person is out before the agent is let in. */
	if (taken_over)
		live_view_take_down(session);
	const cJSON *result = change_record("handback", session->path, NULL);

	/* A viewer that is cut off cannot let go of its keys. */
	if (taken_over)
		release_input(session);
	json_print(result);
	return EXIT_DONE;
}
