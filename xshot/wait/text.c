/* The condition --text: what the program says that it shows, or else what can be read there. */
#include "xshot/wait/waiter.h"

#include <string.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/helper.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/x11/nodes.h"
#include "xshot/words.h"

enum { GRACE_MS = 30000, SECOND_LOOK_MS = 250, SEEN_LIMIT = 2000, SEEN_IN_MESSAGE = 200 };

static const char *wanted;
static int reader = -1;
/* Of the last frame that differed from the one before. */
static struct digest last_frame;
static int64_t last_frame_at;
static cJSON *words;
/* What the controls said at the last look. */
static struct buffer said;

static void prepare(struct waiter *waiter)
{
	wanted = json_string(waiter->parameters, "text");
	reader = option_descriptor(waiter->arguments, "--ocr-fd", false);
	if (!option_given(waiter->arguments, "--ocr-fd") &&
	    path_search("tesseract", path_of_caller()))
		reader = helper_start(
		    &(struct command){ .words = WORDS(path_installed(LIBEXEC_FOLDER "/xocr")) });
	if (reader < 0 && waiter->camera.a11y < 0)
		die(EXIT_REFUSED, "missing-dependency",
		    "--text needs a session started with --a11y, or after: sudo apt-get install "
		    "tesseract-ocr");
}

/* The node's box in the shot; empty if it is elsewhere, or touches what is not to be looked at. */
static struct box place_node(const struct waiter *waiter, const cJSON *node)
{
	struct node_place place = node_locate(node, &waiter->scene);
	const struct watch *watch = &waiter->watch;
	struct box box =
	    box_shift(box_intersect(place.box, watch->area), -watch->area.x, -watch->area.y);
	bool ours = place.window == waiter->target ||
	    (place.window && waiter->target->role == ROLE_ROOT &&
		place.window->screen == watch->screen);

	return ours && !boxes_meet(watch->stillness.ignored, box) ? box : (struct box){ 0 };
}

static void add_seen(struct buffer *seen, const char *text)
{
	if (!text || !*text || seen->length >= SEEN_LIMIT)
		return;
	buffer_append_string(seen, seen->length ? " " : "");
	buffer_append(seen, text, strnlen(text, SEEN_LIMIT));
}

static struct box ask_controls(const struct waiter *waiter)
{
	cJSON *nodes = nodes_read_with_text(waiter->camera.a11y);
	struct box found = { 0 };

	said.length = 0;
	json_each (node, nodes) {
		const char *name = json_string(node, "name"), *text = json_string(node, "text");
		struct box box = place_node(waiter, node);

		/* A top-level's name is its title, which is not in the picture. */
		if (box_is_empty(box) || json_integer(node, "depth", 0) == 0)
			continue;
		add_seen(&said, text ? text : name);
		if (box_is_empty(found) &&
		    ((name && strstr(name, wanted)) || (text && strstr(text, wanted))))
			found = box;
	}
	cJSON_Delete(nodes);
	return found;
}

static cJSON *read_pixels(const struct picture *frame)
{
	struct buffer question = ppm_encode(frame);
	cJSON *answer = helper_ask(reader, question.data, question.length);
	const char *message = json_string(answer, "message");

	free(question.data);
	if (!json_get(answer, "words"))
		die(EXIT_SYSTEM, "service-failed", "cannot read text from the pixels: %s",
		    message ? message : "xocr gave no answer");
	return answer;
}

static bool report(struct waiter *waiter, struct box box, const char *means)
{
	if (box_is_empty(box))
		return false;
	json_set_string(waiter->result, "found_by", means);
	json_set_bool(waiter->result, "self_reported", text_equal(means, "a11y"));
	waiter_report_match(waiter, box);
	return true;
}

static bool look(struct waiter *waiter)
{
	if (!waiter_shoot(waiter))
		return false;
	const struct picture *frame = &waiter->watch.stillness.frame;
	struct digest digest = picture_digest(frame);
	bool fresh = !text_equal(digest.text, last_frame.text);

	last_frame = digest;
	last_frame_at = fresh ? clock_now() : last_frame_at;
	if (waiter->camera.a11y >= 0 && report(waiter, ask_controls(waiter), "a11y"))
		return true;
	/* A tree may follow the pixels, with no X event to say so: look again, ever more rarely. */
	if (waiter->camera.a11y >= 0)
		waiter->next_look = 2 * clock_now() - last_frame_at + SECOND_LOOK_MS;
	if (reader < 0 || !fresh)
		return false;
	cJSON_Delete(words);
	words = read_pixels(frame);
	return report(waiter, words_find(json_get(words, "words"), wanted), "ocr");
}

static const char *explain(struct waiter *waiter)
{
	json_each (word, said.length ? NULL : json_get(words, "words"))
		add_seen(&said, json_string(word, "text"));
	const char *seen = said.length ? said.data : "";

	json_set_string(waiter->result, "seen", seen);
	waiter->summary = format("did not show \"%s\"", wanted);
	return format("did not show \"%s\"; it showed \"%.*s\"%s", wanted,
	    (int)text_valid_length(seen, MIN(said.length, SEEN_IN_MESSAGE)), seen,
	    said.length > SEEN_IN_MESSAGE ? " and more" : "");
}

const struct condition text_condition = { "text", true, GRACE_MS, prepare, look, explain };
