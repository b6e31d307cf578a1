/* expect lines. Each comes down to a wait, so the record has it and how it ended. */
#include "script/script.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/output-file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/call.h"

#define TARGET "--window-kind", "--title", "--window", "--root", "--screen-number", "--region"
#define USAGE "expect image PNG | text TEXT | file NAME [TEXT | --same-as FILE] | exit STATUS"
#define LABEL "expected"
#define EXPECT_SECONDS "10"
/* A picture that nothing can be compared with should at least be of a window at rest. */
#define NEW_PICTURE_REST "0.5"

enum { CONTENT_LIMIT = 64 << 20 };

static void add_uses(struct list *words, const struct arguments *arguments)
{
	for (size_t i = 0; i < arguments->use_count; i++)
		LIST_ADD(words, arguments->uses[i].name, arguments->uses[i].value);
}

/* Which options are right is for wait to say. Here it matters only which take a value. */
static struct arguments split(const char *const *words)
{
	struct arguments arguments = { 0 };
	bool ended = false;

	for (; *words; words++) {
		const char *equals = strchr(*words, '=');

		if (ended || !text_starts_with(*words, "--"))
			list_add(&arguments.operands, *words);
		else if (text_equal(*words, "--"))
			ended = true;
		else if (equals)
			arguments_add(
			    &arguments, format("%.*s", (int)(equals - *words), *words), equals + 1);
		else if (text_equal(*words, "--root") || !words[1])
			arguments_add(&arguments, *words, NULL);
		else
			arguments_add(&arguments, words[0], words[1]), words++;
	}
	return arguments;
}

/* Editors add or drop a final newline, and Git on Windows turns LF into CRLF. */
static void add_digests(struct list *words, struct buffer content)
{
	struct buffer plain = { 0 };

	LIST_ADD(words, "--sha256", copy_string(digest_bytes(content.data, content.length).text));
	text_from_saved_file(&content);
	if (text_valid_length(content.data, content.length) < content.length ||
	    strlen(content.data) < content.length)
		return;
	for (size_t at = 0; at < content.length; at++)
		buffer_append(
		    &plain, content.data + at, !text_starts_with(content.data + at, "\r\n"));
	size_t length = plain.length - (plain.length && plain.data[plain.length - 1] == '\n');

	buffer_append(&plain, "\n", 1);
	for (size_t extra = 0; extra < 2; extra++)
		LIST_ADD(
		    words, "--sha256", copy_string(digest_bytes(plain.data, length + extra).text));
}

static void compose_file(struct step *step, const char *name, const char *text)
{
	const char *reference = option_value(&step->expected, "--same-as", NULL);
	struct buffer content = { 0 };

	LIST_ADD(&step->words, "--file", name);
	step->expects = reference ? EXPECT_CONTENT : EXPECT_NOTHING;
	if (text)
		buffer_append_string(&content, text);
	else if (reference && access(reference, F_OK) == 0)
		content = read_input(reference, CONTENT_LIMIT, reference);
	if (text || content.data)
		add_digests(&step->words, content);
}

cJSON *expect_compose(struct step *step)
{
	struct arguments *given = &step->expected;

	*given = split(step->words.items + 1);
	const char *const *operands = given->operands.items, *kind = operands ? operands[0] : NULL;
	bool file = text_equal(kind, "file");

	if (!operands || !text_is_among(kind, WORDS("image", "text", "file", "exit")) ||
	    given->operands.count < 2 ||
	    given->operands.count > 2U + (file && !option_given(given, "--same-as")) ||
	    (text_equal(kind, "exit") && !parse_integer(operands[1], 0, 255, &(int64_t){ 0 })))
		return json_error("bad-script", "usage: " USAGE);
	step->words = (struct list){ 0 };
	LIST_ADD(&step->words, "wait", "--timeout", EXPECT_SECONDS);
	step->expects = text_equal(kind, "image") ? EXPECT_IMAGE :
	    text_equal(kind, "exit")		  ? EXPECT_EXIT :
						    EXPECT_NOTHING;
	if (file)
		compose_file(step, operands[1], operands[2]);
	else if (step->expects == EXPECT_EXIT)
		list_add(&step->words, "--exit");
	else
		LIST_ADD(&step->words, step->expects ? "--same-as" : "--text", operands[1]);
	for (size_t i = 0; i < given->use_count; i++)
		if (step->expects == EXPECT_IMAGE && text_equal(given->uses[i].name, "--redact"))
			LIST_ADD(&step->words, "--ignore", given->uses[i].value);
		else if (!text_equal(given->uses[i].name,
			     file			       ? "--same-as" :
				 step->expects == EXPECT_IMAGE ? "--label" :
								 NULL))
			LIST_ADD(&step->words, given->uses[i].name, given->uses[i].value);
	return text_is_plain_name(option_value(given, "--label", LABEL)) ?
	    NULL :
	    json_error("bad-script", "for a label, " PLAIN_NAME_RULE);
}

const char *expect_reference(const struct step *step)
{
	if (step->expects == EXPECT_IMAGE && !digest_is_valid(step->expected.operands.items[1]))
		return step->expected.operands.items[1];
	return step->expects == EXPECT_CONTENT ? option_value(&step->expected, "--same-as", NULL) :
						 NULL;
}

static struct called capture(const struct step *step, const char *session, bool fetching)
{
	struct arguments aim =
	    arguments_only(&step->expected, WORDS(TARGET, "--redact", "--label"));
	struct list words = { 0 };

	LIST_ADD(&words, "screenshot", "--session", session, "--label", LABEL,
	    fetching ? "--stdout" : NULL);
	add_uses(&words, &aim);
	return call("xwitness", words.items, NULL, fetching);
}

static struct called fetch_picture(const struct step *step, const char *session)
{
	struct arguments aim = arguments_only(&step->expected, WORDS(TARGET, "--ignore"));
	struct list words = { 0 };

	LIST_ADD(&words, "wait", "--session", session, "--stable-for", NEW_PICTURE_REST,
	    "--timeout", EXPECT_SECONDS);
	add_uses(&words, &aim);
	struct called rested = call("xwitness", words.items, NULL, false);

	return rested.ok ? capture(step, session, true) : rested;
}

static struct called fetch_file(const struct step *step, const char *session)
{
	const char *name = step->expected.operands.items[1],
		   *patience = option_value(&step->expected, "--timeout", EXPECT_SECONDS);
	struct called closed = call("xwitness",
	    WORDS("wait", "--session", session, "--timeout", patience, "--file", name), NULL,
	    false);

	return closed.ok ?
	    call("xwitness", WORDS("get", "--session", session, "--", name), NULL, true) :
	    closed;
}

cJSON *expect_accept(const struct step *step, const char *session)
{
	const char *path = expect_reference(step);
	struct called fetched = step->expects == EXPECT_IMAGE ? fetch_picture(step, session) :
								fetch_file(step, session);

	if (!fetched.ok)
		return fetched.said;
	if (!path_make(path_parent(path), 0777))
		return json_error("system", format("cannot write %s: %s", path, strerror(errno)));
	output_publish(path, &fetched.bytes);
	return NULL;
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
	    (parse_integer(step->expected.operands.items[1], 0, 255, &wanted) && status == wanted))
		return NULL;
	return json_error("program-exited",
	    format("the program ended with status %d, not %d", (int)status, (int)wanted));
}
