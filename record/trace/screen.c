/* Recording the screen: when to ask trace-screen for a frame, and whether one may be kept. */
#include <stdlib.h>
#include <sys/file.h>
#include <sys/param.h>

#include "lib/base/box.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "lib/session/screen-text.h"
#include "record/trace/keeping.h"
#include "record/trace/pace.h"
#include "record/trace/reels.h"

/* For the lines of the index that are not frames. */
enum { GAP_COST = 1024, SPARE_BYTES = 8 * GAP_COST };

struct tracing {
	struct follower follower;
	struct reels reels;
	struct pace pace;
	int64_t limit;
	int64_t frame;	    /* that shows the screen as of the last look; or NO_FRAME */
	int64_t newest;	    /* the highest number given */
	int64_t changed_at; /* since when there has been news; or NO_DEADLINE */
	const char *gap;    /* why nothing is being stored; or NULL */
	bool steps_only, full;
};

static void note(struct tracing *tracing, const char *action, const char *reason, const char *why)
{
	cJSON *line = follower_line(&tracing->follower, action);

	json_set_string(line, "reason", reason);
	if (why)
		json_set_string(line, "message", format("%.400s", message_without_quotations(why)));
	reels_commit(&tracing->reels);
	store_lock(tracing->follower.store, LOCK_EX);
	follower_write(&tracing->follower, line);
	store_unlock(tracing->follower.store);
	tracing->reels.used += GAP_COST;
}

/* The frame after a gap is whole, so nothing in the gap is needed to rebuild it. */
static void open_gap(struct tracing *tracing, const char *reason, const char *why)
{
	if (!text_equal(tracing->gap, reason))
		note(tracing, "gap", reason, why);
	tracing->gap = reason;
	tracing->frame = NO_FRAME;
}

/* Why the screen is not to be looked at now; or NULL. */
static const char *ban(const struct tracing *tracing)
{
	cJSON *controls = follower_controls(&tracing->follower);
	const char *reason = NULL;

	if (tracing->reels.retention == 0)
		reason = "retention";
	else if (json_true(controls, SECRET_GIVEN))
		reason = "secret";
	else if (tracing->full)
		reason = "limit";
	else if (cJSON_IsObject(json_get(controls, "takeover")))
		reason = "takeover";
	cJSON_Delete(controls);
	return reason;
}

/* Only what we know goes into the index, whatever else the tool has said. */
static bool take_patches(
    struct follower *follower, const cJSON *said, cJSON *frame, struct buffer *pictures)
{
	cJSON *patches = json_set(frame, "patches", json_array());

	json_each (given, json_get(said, "patches")) {
		cJSON *header = follower_hear(follower),
		      *patch = json_append(patches, box_json(box_from_json(given)));
		int64_t size = json_integer(header, "bytes", 0);

		cJSON_Delete(header);
		json_set_integer(patch, "screen", json_integer(given, "screen", 0));
		json_set_integer(patch, "bytes", size);
		if (size <= 0 || size > PNG_FILE_LIMIT - (int64_t)pictures->length ||
		    !follower_read(follower, (size_t)size, pictures))
			return false;
	}
	return true;
}

/* The last quarter of the room is for the frames of steps. */
static void keep(struct tracing *tracing, cJSON *frame, const struct buffer *pictures)
{
	tracing->full =
	    tracing->reels.used + reels_cost(frame, pictures) > tracing->limit - SPARE_BYTES;
	if (tracing->full) {
		cJSON_Delete(frame);
		open_gap(tracing, "limit", NULL);
		return;
	}
	reels_add(&tracing->reels, frame, pictures);
	if (!tracing->steps_only && tracing->reels.used > tracing->limit / 4 * 3) {
		tracing->steps_only = true;
		note(tracing, "steps-only", "limit", NULL);
	}
}

static cJSON *begin_frame(struct tracing *tracing, bool whole, int64_t dropped)
{
	cJSON *frame = json_object();

	tracing->newest = MAX(clock_now() - tracing->follower.began, tracing->newest + 1);
	tracing->frame = tracing->newest;
	tracing->gap = NULL;
	json_set_integer(frame, "at", tracing->frame);
	if (whole)
		json_set_bool(frame, "whole", true);
	if (dropped)
		json_set_integer(frame, "dropped", dropped);
	return frame;
}

static bool awaits_disk(struct news news)
{
	return news.kind == NEWS_QUESTION &&
	    (news.question.request == TRACE_STORE || news.question.request == TRACE_END);
}

/* A step is answered as soon as its frame has a number. */
static void answer(const struct tracing *tracing, struct news news)
{
	if (news.kind == NEWS_QUESTION && !awaits_disk(news))
		follower_answer(news, tracing->frame);
}

/* For what the tool has said of a shot. False if the tool has ended. */
static bool take_frame(struct tracing *tracing, struct news news, const cJSON *said, bool whole)
{
	/* Again, since a person may have been let in while the shot was being taken. */
	const char *banned = ban(tracing);
	bool wanted = !banned && json_first(json_get(said, "patches"));
	cJSON *frame = wanted ?
	    begin_frame(tracing, whole, pace_dropped(tracing->changed_at, clock_now())) :
	    json_object();
	struct buffer pictures = { 0 };

	if (banned || json_string(said, "refusal"))
		open_gap(tracing, banned ? banned : "refused",
		    banned ? NULL : json_string(said, "refusal"));
	answer(tracing, news);
	bool complete = take_patches(&tracing->follower, said, frame, &pictures);

	if (wanted && complete)
		keep(tracing, frame, &pictures);
	else
		cJSON_Delete(frame);
	free(pictures.data);
	return complete;
}

/* False if the tool has ended. */
static bool look(struct tracing *tracing, struct news news)
{
	int64_t began = clock_now(), used = tracing->reels.used;
	bool whole = tracing->frame == NO_FRAME || reels_want_whole(&tracing->reels);
	const char *banned = ban(tracing);

	/* The tool stays silent until it is next asked, so a ban costs no wake-ups. */
	if (banned) {
		tracing->follower.changed = false;
		open_gap(tracing, banned, NULL);
		answer(tracing, news);
		return true;
	}
	cJSON *said = follower_ask(&tracing->follower, whole ? "whole" : "changes");
	bool alive = said && take_frame(tracing, news, said, whole);

	cJSON_Delete(said);
	pace_note(&tracing->pace, began, clock_now(), tracing->reels.used - used);
	return alive;
}

/* True if it was asked to end. */
static bool follow(struct tracing *tracing)
{
	struct follower *follower = &tracing->follower;

	for (;;) {
		bool pending = follower->changed && !tracing->steps_only;

		tracing->changed_at = pending ? MIN(tracing->changed_at, clock_now()) : NO_DEADLINE;
		struct news news =
		    follower_await(follower, pending ? tracing->pace.next_at : NO_DEADLINE);

		if (news.kind == NEWS_OVER)
			return follower->stopping;
		if (news.kind != NEWS_QUESTION &&
		    !(pending && clock_now() >= tracing->pace.next_at))
			continue;
		/* At the end the guest has gone, so another look would show only an empty screen.
		 */
		bool ending = news.kind == NEWS_QUESTION && news.question.request == TRACE_END;

		if (!ending && !look(tracing, news))
			return follower->stopping;
		if (awaits_disk(news)) {
			reels_commit(&tracing->reels);
			follower_answer(news, tracing->frame);
		}
		if (ending)
			return true;
		tracing->changed_at = NO_DEADLINE;
	}
}

int follow_screen(const struct store *store, const char *const *tool, int ready)
{
	struct tracing tracing = { .frame = NO_FRAME, .changed_at = NO_DEADLINE };
	struct follower *follower = &tracing.follower;
	bool began = follower_begin(follower, store, FOLLOWS_SCREEN, tool);

	tracing.limit = configuration_of(follower->record)->limits[LIMIT_TRACE];
	tracing.limit = tracing.limit > 0 ? tracing.limit : INT64_MAX;
	reels_begin(&tracing.reels, follower);
	/* Without room for another line of the index, a recorder that is restarted says nothing. */
	if (tracing.reels.used > tracing.limit - 3 * GAP_COST)
		return EXIT_DONE;
	if (tracing.reels.number)
		open_gap(&tracing, "interrupted", NULL);
	if (began)
		follower_announce(ready);
	bool ended = began && follow(&tracing);

	reels_commit(&tracing.reels);
	if (ended)
		return EXIT_DONE;
	const char *why = json_string(follower->error, "message");

	open_gap(&tracing, "interrupted", why);
	warn("the tracer has ended: %s", why ? message_without_quotations(why) : "it was killed");
	return EXIT_REFUSED;
}
