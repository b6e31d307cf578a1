#include "agent/answer.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/text.h"

enum { MESSAGE_LIMIT = 1000 };

bool answer_refuse(struct answer *answer, const char *code, const char *message)
{
	answer->error = json_error(code, message);
	json_set_bool(answer->error, "ours", true);
	return false;
}

bool answer_accepts(struct answer *answer, const struct fields *fields)
{
	return !fields->problem || answer_refuse(answer, "bad-action", fields->problem);
}

char *untrusted(const char *text)
{
	struct buffer marked = { 0 };

	buffer_append_string(&marked, "<untrusted-screen-text>\n");
	for (; *text; text++)
		buffer_append(
		    &marked, *text == '<' ? "&lt;" : text, *text == '<' ? strlen("&lt;") : 1);
	buffer_append_string(&marked, "\n</untrusted-screen-text>");
	return marked.data;
}

char *answer_wording(const struct answer *answer)
{
	const char *code = json_string(answer->error, "error"),
		   *message = json_string(answer->error, "message");
	/* The path of a picture on the host is of no use to a model. */
	const char *path = json_string(json_get(answer->error, "screenshot"), "path");
	size_t length = strlen(message) - (path ? strlen("; see ") + strlen(path) : 0);
	char *text = text_inert(format("%.*s",
	    (int)text_valid_length(message, length < MESSAGE_LIMIT ? length : MESSAGE_LIMIT),
	    message));
	bool quotes_nobody = json_true(answer->error, "ours") ||
	    text_is_among(
		code, WORDS("paused", "over-budget", "denied", "bad-key", "bad-text", "usage"));

	return format("%s: %s", code, quotes_nobody ? text : untrusted(text));
}

cJSON *json_base64(const char *prefix, struct buffer *png)
{
	struct buffer text = { 0 };

	buffer_append_string(&text, prefix);
	text_base64(&text, png->data, png->length);
	cJSON *value = json_text(text.data);

	release(text.data);
	release(png->data);
	*png = (struct buffer){ 0 };
	return value;
}
