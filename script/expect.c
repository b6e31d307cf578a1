/* expect lines. Each comes down to a wait, so the record has it and how it ended. */
#include "script/script.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/digest.h"
#include "lib/base/encoding.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/output-file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/call.h"

#define TARGET "--window-kind", "--title", "--window", "--root", "--screen-number", "--region"
#define LOCATOR "--role", "--name", "--name-matches", "--within", "--nth", "--node"
#define LABEL "expected"
#define EXPECT_SECONDS "10"
/* A picture that nothing can be compared with should at least be of a window at rest. */
#define NEW_PICTURE_REST "0.5"

enum { CONTENT_LIMIT = 64 << 20 };

/* Editors add or drop a final newline, and Git on Windows turns LF into CRLF. */
static void add_digests(struct list *words, struct buffer *content)
{
	struct buffer plain = { 0 };

	LIST_ADD(words, "--sha256", copy_string(digest_bytes(content->data, content->length).text));
	text_from_saved_file(content);
	if (text_valid_length(content->data, content->length) < content->length ||
	    strlen(content->data) < content->length)
		return;
	for (size_t at = 0; at < content->length; at++)
		if (!text_starts_with(content->data + at, "\r\n"))
			buffer_append(&plain, content->data + at, 1);
	size_t length = plain.length - (plain.length && plain.data[plain.length - 1] == '\n');

	buffer_append(&plain, "\n", 1);
	for (size_t extra = 0; extra < 2; extra++)
		LIST_ADD(
		    words, "--sha256", copy_string(digest_bytes(plain.data, length + extra).text));
}

static void compose_file(struct step *step, const char *name, const char *text)
{
	const char *reference = option_value(&step->arguments, "--same-as", NULL);
	struct buffer content = { 0 };

	LIST_ADD(&step->words, "--file", name);
	step->expects = reference ? EXPECT_CONTENT : EXPECT_NOTHING;
	if (text)
		buffer_append_string(&content, text);
	else if (reference && access(reference, F_OK) == 0)
		content = read_input(reference, CONTENT_LIMIT, reference);
	if (text || content.data)
		add_digests(&step->words, &content);
	step->reference_encoding = encoding_foreign(content.data, content.length);
}

static bool is_well_formed(const struct arguments *given)
{
	const char *const *operands = given->operands.items;

	if (given->operands.count == 3)
		return text_equal(operands[0], "file") && !option_given(given, "--same-as");
	if (given->operands.count == 1)
		return text_equal(operands[0], "node") &&
		    arguments_only(given, WORDS(LOCATOR)).use_count;
	if (given->operands.count != 2)
		return false;
	if (text_equal(operands[0], "exit"))
		return parse_integer(operands[1], 0, 255, &(int64_t){ 0 });
	return text_is_among(operands[0], WORDS("image", "text", "file", "tree"));
}

/* Which of them fit the condition is for wait to say. */
static void pass_options_on(struct step *step)
{
	for (size_t i = 0; i < step->arguments.use_count; i++) {
		const struct option_use *use = &step->arguments.uses[i];
		bool of_picture = step->expects == EXPECT_IMAGE;

		if (of_picture && text_equal(use->name, "--redact"))
			LIST_ADD(&step->words, "--ignore", use->value);
		else if (!(of_picture && text_equal(use->name, "--label")) &&
		    !(step->expects == EXPECT_CONTENT && text_equal(use->name, "--same-as")))
			LIST_ADD(&step->words, use->name, use->value);
	}
}

cJSON *expect_compose(struct step *step)
{
	const char *const *operands = step->arguments.operands.items;

	if (!is_well_formed(&step->arguments))
		return json_error(
		    "bad-script", format("usage: expect %s", verb_rows[VERB_EXPECT].synopsis));
	step->words = (struct list){ 0 };
	LIST_ADD(&step->words, "wait", "--timeout", EXPECT_SECONDS);
	if (text_equal(operands[0], "file")) {
		compose_file(step, operands[1], operands[2]);
	} else if (text_equal(operands[0], "exit")) {
		step->expects = EXPECT_EXIT;
		list_add(&step->words, "--exit");
	} else if (text_equal(operands[0], "image")) {
		step->expects = EXPECT_IMAGE;
		LIST_ADD(&step->words, "--same-as", operands[1]);
	} else if (text_equal(operands[0], "tree")) {
		LIST_ADD(&step->words, "--outline", operands[1]);
	} else if (text_equal(operands[0], "text")) {
		LIST_ADD(&step->words, "--text", operands[1]);
	}
	pass_options_on(step);
	return NULL;
}

static bool expects_tree(const struct step *step)
{
	return step->verb == VERB_EXPECT && text_equal(step->arguments.operands.items[0], "tree");
}

const char *expect_reference(const struct step *step)
{
	if (expects_tree(step))
		return step->arguments.operands.items[1];
	if (step->expects == EXPECT_IMAGE && !digest_is_valid(step->arguments.operands.items[1]))
		return step->arguments.operands.items[1];
	return step->expects == EXPECT_CONTENT ? option_value(&step->arguments, "--same-as", NULL) :
						 NULL;
}

static struct called capture(const struct step *step, const char *session, bool fetching)
{
	struct arguments aim =
	    arguments_only(&step->arguments, WORDS(TARGET, "--redact", "--label"));
	struct list words = { 0 };

	LIST_ADD(&words, "screenshot", "--session", session, "--label", LABEL);
	list_add_if(&words, fetching, "--stdout");
	add_uses(&words, &aim);
	return call("xwitness", words.items, NULL, fetching);
}

static struct called fetch_picture(const struct step *step, const char *session)
{
	struct arguments aim = arguments_only(&step->arguments, WORDS(TARGET, "--ignore"));
	struct list words = { 0 };

	LIST_ADD(&words, "wait", "--session", session, "--stable-for", NEW_PICTURE_REST,
	    "--timeout", EXPECT_SECONDS);
	add_uses(&words, &aim);
	struct called rested = call("xwitness", words.items, NULL, false);

	return rested.ok ? capture(step, session, true) : rested;
}

static struct called fetch_file(const struct step *step, const char *session)
{
	const char *name = step->arguments.operands.items[1],
		   *patience = option_value(&step->arguments, "--timeout", EXPECT_SECONDS);
	struct called closed = call("xwitness",
	    WORDS("wait", "--session", session, "--timeout", patience, "--file", name), NULL,
	    false);

	return closed.ok ?
	    call("xwitness", WORDS("get", "--session", session, "--", name), NULL, true) :
	    closed;
}

/* Once there are controls, and the screen has come to rest. */
static struct called fetch_outline(const struct step *step, const char *session)
{
	struct arguments locator = arguments_only(&step->arguments, WORDS(LOCATOR));
	const char *patience = option_value(&step->arguments, "--timeout", EXPECT_SECONDS);
	struct list present = { 0 }, listing = { 0 };

	LIST_ADD(&present, "wait", "--session", session, "--timeout", patience);
	add_uses(&present, &locator);
	if (!locator.use_count)
		LIST_ADD(&present, "--name-matches", "^", "--nth", "1");
	struct called called = call("xwitness", present.items, NULL, false);

	if (called.ok)
		called = call("xwitness",
		    WORDS("wait", "--session", session, "--root", "--stable-for", NEW_PICTURE_REST,
			"--timeout", patience),
		    NULL, false);
	LIST_ADD(&listing, "a11y", "--session", session, "tree", "--outline");
	add_uses(&listing, &locator);
	return called.ok ? call("xwitness", listing.items, NULL, true) : called;
}

static struct called fetch(const struct step *step, const char *session)
{
	if (expects_tree(step))
		return fetch_outline(step, session);
	return step->expects == EXPECT_IMAGE ? fetch_picture(step, session) :
					       fetch_file(step, session);
}

cJSON *expect_accept(const struct step *step, const char *session)
{
	const char *path = expect_reference(step);
	struct called fetched = fetch(step, session);

	if (!fetched.ok)
		return fetched.said;
	if (!path_make(path_parent(path), 0777))
		return json_error("system", format("cannot write %s: %s", path, strerror(errno)));
	output_publish(path, &fetched.bytes);
	return NULL;
}

/* The guest's file may rightly be in that encoding too, so it counts only once they differ. */
cJSON *expect_explain(const struct step *step, cJSON *error)
{
	if (!step->reference_encoding || !json_get(error, "sha256"))
		return error;
	for (const char *const *key = WORDS("message", "summary"); *key; key++)
		if (json_string(error, *key))
			json_set_string(error, *key,
			    format("%s seems to be in %s, so it is compared byte for byte; %s",
				expect_reference(step), step->reference_encoding,
				json_string(error, *key)));
	return error;
}

cJSON *expect_conclude(const struct step *step, const char *session, const cJSON *result)
{
	const cJSON *ending = json_get(result, "exit");
	int64_t status = json_integer(ending, "code", 128 + json_integer(ending, "signal", 0)),
		wanted = 0;

	/* For the report and for a replay. The window may have gone already, which is no failure.
	 */
	if (step->expects == EXPECT_IMAGE)
		capture(step, session, false);
	if (step->expects != EXPECT_EXIT ||
	    (parse_integer(step->arguments.operands.items[1], 0, 255, &wanted) && status == wanted))
		return NULL;
	return json_error("program-exited",
	    format("the program ended with status %d, not %d", (int)status, (int)wanted));
}
