#include "agent/mcp/options.h"

#include <string.h>

#include "lib/command/command.h"

enum { ARGUMENT_LIMIT = 1000 };

char *argument_name(const struct option_row *row)
{
	char *name = copy_string(row->name + strlen("--"));

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

const char *argument_type(const struct option_row *row)
{
	if (!row->value)
		return "boolean";
	return row->form == WHOLE ? "integer" : "string";
}

const char *field_word(struct fields *fields, const char *key)
{
	const char *text = field_text(fields, key, false);

	if (text && strlen(text) > ARGUMENT_LIMIT)
		fields_refuse(fields, "\"%s\" is longer than %d bytes", key, ARGUMENT_LIMIT);
	return text;
}

struct list option_words(enum verb verb, const char *action, struct fields *fields)
{
	struct list words = { 0 };

	each_option (row, UINT64_C(1) << verb) {
		const char *name = row->for_models ? argument_name(row) : NULL;

		if (!name || !field(fields, name))
			continue;
		if (!option_applies(row, action))
			fields_fit(fields, action, WORDS(name), NULL);
		if (!row->value)
			list_add_if(&words, field_truth(fields, name), row->name);
		else if (row->form == WHOLE)
			LIST_ADD(&words, row->name,
			    format("%d",
				field_whole(
				    fields, name, (int)row->least, (int)row->most, REQUIRED)));
		else
			list_add_option(&words, row->name, field_word(fields, name));
	}
	return words;
}
