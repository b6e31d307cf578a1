/* Recording what trace-input counts: input that no logged intent accounts for. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/param.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/session/trace-files.h"
#include "record/trace/follower.h"

/* A guest that never stops typing to itself gets two lines a second. */
enum { GATHER_MS = 500 };

struct observing {
	struct follower follower;
	struct action_log log;
	int voucher; /* the asker whose client is trusted, or -1 */
	bool paused; /* a person had control at the last count */
};

static void note_state(struct observing *observing, const char *state)
{
	cJSON *line = follower_line(&observing->follower, "observer");

	json_set_string(line, "state", state);
	store_lock(observing->follower.store, LOCK_EX);
	follower_write(&observing->follower, line);
	store_unlock(observing->follower.store);
}

static void log_counts(struct observing *observing, const cJSON *counts)
{
	cJSON *entry = log_entry("observation", UNACCOUNTED_INPUT, NULL),
	      *result = json_set(entry, "result", json_object());

	for (const char *const *kind = WORDS(INPUT_KINDS); *kind; kind++)
		json_set_integer(result, *kind, json_integer(counts, *kind, 0));
	store_lock(observing->follower.store, LOCK_EX);
	action_log_refresh(&observing->log);
	action_log_append(&observing->log, entry);
	store_unlock(observing->follower.store);
	cJSON_Delete(entry);
}

/*
 * A takeover has us count once before the person is let in, and once after they are out. What came
 * between is dropped, since even the number of keys would tell the length of a password.
 */
static bool count(struct observing *observing, const char *question)
{
	cJSON *said = follower_ask(&observing->follower, question),
	      *controls = follower_controls(&observing->follower);
	bool answered = said != NULL, paused = cJSON_IsObject(json_get(controls, "takeover"));

	if (json_first(json_get(said, "counts")) && !observing->paused)
		log_counts(observing, json_get(said, "counts"));
	if (paused != observing->paused)
		note_state(observing, paused ? "paused" : "resumed");
	observing->paused = paused;
	cJSON_Delete(controls);
	cJSON_Delete(said);
	return answered;
}

/* If the asker has given up, its input was sent untrusted, and can no longer be told from other. */
static bool vouch(struct observing *observing, struct news news)
{
	struct pollfd asker = { news.asker, POLLRDHUP, 0 };
	char *client = format("%" PRId64, news.question.number);
	bool in_time = !poll_until(&asker, 1, 0) && count(observing, client);

	free(client);
	observing->voucher = news.asker;
	return in_time && follower_answer(news, 0);
}

/* False if the tool has ended, or we have lost track. */
static bool attend(struct observing *observing, struct news news)
{
	if (news.kind == NEWS_HANGUP && news.asker == observing->voucher) {
		observing->voucher = -1;
		return count(observing, "0");
	}
	if (news.kind != NEWS_QUESTION)
		return news.kind != NEWS_OVER;
	if (news.question.request == TRACE_VOUCH)
		return vouch(observing, news);
	if (!count(observing, ""))
		return false;
	if (news.question.request == TRACE_END)
		note_state(observing, "ended");
	follower_answer(news, 0);
	return true;
}

/* True if it has seen everything, up to the end of the guest. */
static bool observe(struct observing *observing)
{
	struct follower *follower = &observing->follower;

	for (int64_t count_at = NO_DEADLINE;;) {
		count_at = follower->changed ? MIN(count_at, clock_now() + GATHER_MS) : NO_DEADLINE;
		struct news news = follower_await(follower, count_at);

		if (!attend(observing, news))
			return false;
		if (news.kind == NEWS_QUESTION && news.question.request == TRACE_END)
			return true;
		if (follower->changed && clock_now() >= count_at && !count(observing, ""))
			return false;
	}
}

int follow_input(const struct store *store, const char *const *tool, int ready)
{
	struct observing observing = { .voucher = -1 };
	struct follower *follower = &observing.follower;

	if (follower_begin(follower, store, FOLLOWS_INPUT, tool)) {
		observing.log = action_log_open(store, follower->generation);
		if (observing.log.descriptor < 0)
			die_system("cannot open the action log");
		note_state(&observing, "began");
		follower_announce(ready);
		if (observe(&observing))
			return EXIT_DONE;
	}
	const char *why = json_string(follower->error, "message");

	note_state(&observing, "lost");
	if (!follower->stopping)
		warn("the observer of input was lost%s%s", why ? ": " : "", why ? why : "");
	return EXIT_REFUSED;
}
