/* Having xocr read the words in a frame. */
#include "xshot/wait/reading.h"

#include <string.h>

#include "lib/base/die.h"
#include "lib/base/helper.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "xshot/ink.h"

static int reader = -1;
/* Until xocr has been told. */
static const char *language;
static const struct picture *current;
static struct digest current_digest;
static struct {
	cJSON *answer;
	struct pieces words;
} readings[READINGS];

bool reading_prepare(const struct waiter *waiter)
{
	language = json_string(waiter->parameters, "language");
	reader = option_descriptor(waiter->arguments, "--ocr-fd", false);
	if (!option_given(waiter->arguments, "--ocr-fd") &&
	    path_search("tesseract", path_of_caller()))
		reader = helper_start(
		    &(struct command){ .words = WORDS(path_installed(LIBEXEC_FOLDER "/xocr")) });
	return reader >= 0;
}

bool reading_turn_to(const struct picture *frame)
{
	struct digest digest = picture_digest(frame);

	current = frame;
	if (text_equal(digest.text, current_digest.text))
		return false;
	current_digest = digest;
	for (int i = 0; i < READINGS; i++) {
		cJSON_Delete(readings[i].answer);
		free(readings[i].words.items);
	}
	memset(readings, 0, sizeof(readings));
	return true;
}

static cJSON *ask_reader(const struct picture *picture)
{
	struct buffer question = { 0 }, pixels = ppm_encode(picture);

	if (language)
		buffer_append_string(&question, format("@%s\n", language));
	language = NULL;
	buffer_append(&question, pixels.data, pixels.length);
	cJSON *answer = helper_ask(reader, question.data, question.length);
	const char *message = json_string(answer, "message");

	free(pixels.data);
	free(question.data);
	if (message && text_equal(json_string(answer, "error"), "missing-dependency"))
		die(EXIT_REFUSED, "missing-dependency", "%s", message);
	if (!json_get(answer, "words"))
		die(EXIT_SYSTEM, "service-failed", "cannot read text from the pixels: %s",
		    message ? message : "xocr gave no answer");
	return answer;
}

struct pieces reading_get(enum reading reading)
{
	if (readings[reading].answer || reader < 0)
		return readings[reading].words;
	struct picture print = reading == AS_PRINT ? ink_extract(current) : (struct picture){ 0 };

	readings[reading].answer = ask_reader(print.rgb ? &print : current);
	json_each (word, json_get(readings[reading].answer, "words"))
		if (json_string(word, "text"))
			pieces_add(&readings[reading].words, json_string(word, "text"),
			    box_from_json(word), NULL);
	free(print.rgb);
	return readings[reading].words;
}
