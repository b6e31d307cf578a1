#include "lib/command/request.h"

#include <string.h>

#include "lib/base/die.h"
#include "lib/base/encoding.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

/* A byte-order mark does not count against the limit. */
enum { MARK_SIZE = 3 };
enum { TYPE_LIMIT = 255 };

/* A secret's message does not say where in it the fault is. */
static void require_utf8(struct buffer text, bool secret)
{
	const char *encoding = encoding_foreign(text.data, text.length);
	size_t valid = text_valid_length(text.data, text.length);

	if (encoding && secret)
		die(EXIT_USAGE, "bad-text", "the secret seems to be in %s; " ENCODING_ADVICE,
		    encoding);
	if (encoding && valid < text.length)
		die(EXIT_USAGE, "bad-text",
		    "the text is not valid UTF-8 at byte %zu (line %zu), and seems to be in "
		    "%s; " ENCODING_ADVICE,
		    valid + 1, encoding_faulty_line(text.data, text.length), encoding);
	encoding_require_utf8(text, "bad-text", "the text");
}

static struct buffer read_text(
    const char *operand, const char *file, size_t limit, const char *what)
{
	struct buffer text = { 0 };

	if (operand) {
		buffer_append_string(&text, operand);
	} else {
		text = read_input(file ? file : "-", limit, what);
		text_from_saved_file(&text);
	}
	return text;
}

static struct buffer text_to_type(const struct arguments *arguments)
{
	bool secret = option_given(arguments, "--secret");
	const char *file = option_value(arguments, "--file", secret ? "-" : NULL);

	if (secret && arguments->operands.count)
		die_usage("with --secret the text comes from --file or standard input, where ps "
			  "cannot see it");
	if (!file && arguments->operands.count > 1)
		die_usage("type takes one TEXT; put quotes around it");
	options_expect(arguments, file ? 0 : 1, file ? 0 : 1);
	struct buffer text = read_text(
	    file ? NULL : arguments->operands.items[0], file, TEXT_FILE_LIMIT, "the file");

	require_utf8(text, secret);
	return text;
}

static struct buffer bytes_to_copy(const char *operand, const char *file)
{
	struct buffer bytes = { 0 };

	if (!operand)
		return read_input(file ? file : "-", CLIPBOARD_LIMIT, "the file");
	buffer_append_string(&bytes, operand);
	return bytes;
}

static struct buffer text_to_copy(const struct arguments *arguments)
{
	const char *file = option_value(arguments, "--file", NULL);

	if (arguments->operands.count > (file ? 1 : 2))
		die_usage("clipboard set takes one TEXT, or --file; put quotes around it");
	if (option_given(arguments, "--type"))
		return bytes_to_copy(arguments->operands.items[1], file);
	struct buffer text =
	    read_text(arguments->operands.items[1], file, CLIPBOARD_LIMIT + MARK_SIZE, "the text");
	size_t valid = text_valid_length(text.data, text.length);

	if (text.length > CLIPBOARD_LIMIT)
		die(EXIT_USAGE, "too-large", "the text is larger than the limit of %d MiB",
		    CLIPBOARD_LIMIT >> 20);
	require_utf8(text, false);
	if (valid < text.length)
		die(EXIT_USAGE, "bad-text", "the text is not valid UTF-8 at byte %zu", valid + 1);
	return text;
}

cJSON *clipboard_parameters(const struct arguments *arguments)
{
	const char *type = option_value(arguments, "--type", NULL);

	/* The slash also keeps it from being one of the ICCCM's own targets, such as DELETE. */
	if (type &&
	    (!strchr(type, '/') || strlen(type) > TYPE_LIMIT ||
		text_valid_length(type, strlen(type)) != strlen(type)))
		die_usage("--type must be a MIME type, such as image/png, not \"%s\"", type);
	return command_parameters(VERB_CLIPBOARD, arguments);
}

struct buffer request_text(enum verb verb, const struct arguments *arguments)
{
	return verb == VERB_TYPE ? text_to_type(arguments) : text_to_copy(arguments);
}
