/* The tool with which a model asks for a person, and waits until they have done. */
#include "agent/mcp/uses.h"

#include <sys/epoll.h>
#include <sys/inotify.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "agent/mcp/options.h"
#include "lib/base/text.h"

/* The usual wait is shorter than the minute after which many clients give a call up. */
enum { USUAL_SECONDS = 50, LONGEST_HELP_SECONDS = 3600 };

struct vigil {
	int changes, timer;
	int either; /* readable when one of those is */
};

/* The controls and the run record are each replaced by a rename in the session's folder. */
static bool vigil_begin(struct vigil *vigil, const char *folder, int seconds)
{
	*vigil = (struct vigil){ inotify_init1(IN_CLOEXEC | IN_NONBLOCK),
		timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK),
		epoll_create1(EPOLL_CLOEXEC) };
	struct epoll_event event = { .events = EPOLLIN };

	/* A time of zero would turn the timer off. */
	return inotify_add_watch(vigil->changes, folder, IN_MOVED_TO) >= 0 &&
	    timerfd_settime(
		vigil->timer, 0, &(struct itimerspec){ .it_value = { seconds, 1 } }, NULL) == 0 &&
	    epoll_ctl(vigil->either, EPOLL_CTL_ADD, vigil->changes, &event) == 0 &&
	    epoll_ctl(vigil->either, EPOLL_CTL_ADD, vigil->timer, &event) == 0;
}

static void vigil_end(const struct vigil *vigil)
{
	close(vigil->changes);
	close(vigil->timer);
	close(vigil->either);
}

/* Takes all that has come. False if that is nothing. */
static bool drain(int descriptor)
{
	char block[4096];
	bool any = false;

	while (read(descriptor, block, sizeof(block)) > 0)
		any = true;
	return any;
}

static bool ask(struct screen *screen, const char *message, struct answer *answer)
{
	cJSON *facts = json_object();
	struct buffer text = { 0 };

	json_set_string(facts, "message", message);
	buffer_append_string(&text, json_compact(facts));
	if (!answer_take(
		call("recordctl", WORDS("ask-help", screen->folder), &text, false), answer))
		return false;
	warn("the model asks for a person in session %s, to come by xwitness takeover: %s",
	    screen->session, message);
	screen->awaits_help = true;
	return true;
}

static bool await_handback(struct screen *screen, const struct vigil *vigil, struct answer *answer)
{
	for (bool late = false;; late = drain(vigil->timer)) {
		drain(vigil->changes);
		if (!screen_run(screen, "status", NULL, NULL, answer))
			return false;
		if (!text_equal(json_string(answer->said, "status"), "running"))
			return answer_refuse(answer, "not-running", "the session has ended");
		if (!json_get(answer->said, "help"))
			return true;
		if (late)
			return answer_refuse(answer, "timeout",
			    format("%s; call ask_for_help again to go on waiting",
				json_get(answer->said, "takeover") ? "a person still has control" :
								     "nobody has come yet"));
		/* If the call is cancelled, the next command says so. */
		call_await(vigil->either);
	}
}

bool use_ask_for_help(struct screen *screen, struct fields *fields, struct answer *answer)
{
	const char *message = field_word(fields, "message");
	int seconds = field_whole(fields, "timeout", 0, LONGEST_HELP_SECONDS, USUAL_SECONDS);
	struct vigil vigil;

	if (!message || !*message)
		fields_refuse(fields, "\"message\" must say what the person is to do");
	if (!answer_accepts(answer, fields))
		return false;
	if (!vigil_begin(&vigil, screen->folder, seconds))
		answer_refuse(answer, "system", "the server cannot watch the session just now");
	/* The person may have come and gone between two calls, and is then not asked again. */
	else if (screen->awaits_help || ask(screen, message, answer))
		await_handback(screen, &vigil, answer);
	vigil_end(&vigil);
	if (answer->error)
		return false;
	screen->awaits_help = false;
	answer->text = "The person has handed control back. Look before you go on.";
	return true;
}
