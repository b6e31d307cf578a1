#include "agent/answer.h"

#include "lib/base/text.h"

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
