#include "lib/command/command.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/box.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/session/credentials.h"
#include "lib/session/session-folder.h"

static bool is_offered(const struct option_row *row, enum verb verb, enum reader_role role)
{
	uint64_t own = UINT64_C(1) << verb;

	if (role == AS_TOOL)
		return (row->verbs & own) && row->route != COMMAND_ONLY;
	return (row->verbs & (own | verb_rows[verb].also_takes)) && row->route != TOOL_ONLY;
}

const struct option_row *command_option(enum verb verb, enum reader_role role, const char *name)
{
	for (const struct option_row *row = option_rows; row->name; row++)
		if (is_offered(row, verb, role) && text_equal(row->name, name))
			return row;
	return NULL;
}

/* As the user wrote it. A tool has its own name only if it was run by itself. */
static const char *written_name(const struct verb_row *verb, enum reader_role role)
{
	if (role == AS_SCRIPT)
		return verb->name;
	if (role == AS_TOOL && !die_command_is_named())
		return verb->tool;
	return format("xwitness %s", verb->name);
}

static void add_synopsis(struct buffer *usage, const struct verb_row *verb, enum reader_role role)
{
	const char *name = written_name(verb, role);

	for (char *rest = copy_string(verb->synopsis), *form; (form = strsep(&rest, "\n"));)
		buffer_append_string(usage,
		    format("%s%s%s%s", usage->length ? "\n       " : "", name, *form ? " " : "",
			form));
}

static const char *arity_marks(const struct option_row *row)
{
	if (!row->value)
		return "";
	return strchr(row->value, ' ') ? "==" : "=";
}

const struct syntax *command_syntax(enum verb verb, enum reader_role role)
{
	struct syntax *syntax = allocate(1, sizeof(*syntax));
	struct buffer usage = { 0 }, options = { 0 };

	add_synopsis(&usage, &verb_rows[verb], role);
	for (const struct option_row *row = option_rows; row->name; row++) {
		if (!is_offered(row, verb, role) || command_option(verb, role, row->name) != row)
			continue;
		buffer_append_string(&options, format("%s%s ", row->name, arity_marks(row)));
		if (row->help)
			buffer_append_string(&usage,
			    format("\n  %-22s %s",
				format("%s %s", row->name, row->value ? row->value : ""),
				row->help));
	}
	*syntax = (struct syntax){ usage.data, buffer_string(&options), verb_rows[verb].command_at,
		.words = verb_rows[verb].words, .gives_no_help = role == AS_SCRIPT };
	return syntax;
}

static cJSON *read_value(const struct option_row *row, const char *value)
{
	switch (row->form) {
	case WHOLE:
		return cJSON_CreateNumber(
		    (double)require_integer(row->name, value, row->least, row->most));
	case SECONDS:
		return cJSON_CreateNumber((double)require_seconds(row->name, value));
	case BOX:
	case BOXES:
		return box_json(require_box(row->name, value));
	case PLAIN_NAME:
		require_plain_name(format("the %s", row->name + strlen("--")), value);
		return json_text(value);
	default:
		return json_text(value);
	}
}

bool option_applies(const struct option_row *row, const char *word)
{
	return !row->words || !word || text_is_among(word, row->words);
}

static const char *first_operand(const struct arguments *arguments)
{
	return arguments->operands.count ? arguments->operands.items[0] : NULL;
}

/* verify, report and replay take a session's name as an operand, so people try it elsewhere. */
static void refuse_session_name(const char *word)
{
	if (text_is_plain_name(word) &&
	    access(format("%s/%s/" SESSION_RECORD, state_root(false), word), F_OK) == 0)
		die_usage("unexpected argument \"%s\"; to name that session, write --session %s",
		    word, word);
}

static noreturn void refuse_word(const struct verb_row *row, const struct arguments *arguments)
{
	const char *word = first_operand(arguments);
	struct list known = { 0 };

	if (text_equal(word, "help") || text_nearest(word, row->words))
		options_refuse_verb(word, row->words, arguments->syntax->usage);
	list_extend(&known, row->words);
	die_usage("%s takes one of %s, and not \"%s\"", row->name, list_join(&known, ", "), word);
}

void command_expect_operands(enum verb verb, const struct arguments *arguments)
{
	const struct verb_row *row = &verb_rows[verb];
	const char *first = first_operand(arguments);
	bool unknown = first && row->words && !text_is_among(first, row->words);

	if (unknown || (first && !row->most))
		refuse_session_name(first);
	if (unknown)
		refuse_word(row, arguments);
	options_expect(arguments, row->least, row->most);
	for (size_t i = 0; row->words && i < arguments->use_count; i++) {
		const char *name = arguments->uses[i].name;
		const struct option_row *option = command_option(verb, AS_COMMAND, name);

		if (option && !option_applies(option, first))
			die_usage("%s does not apply to %s %s", name, row->name, first);
	}
}

/* Such a variable is passed by name in any case, so that no record or later command line has it. */
static void hide_credential(struct option_use *use)
{
	const char *value,
	    *name = strchr(use->value, '=') ? option_split(use->name, use->value, &value) : NULL;

	if (name && variable_suggests_credential(name)) {
		setenv(name, value, true);
		use->value = name;
	}
}

struct arguments command_parse(enum verb verb, enum reader_role role, const char *const *words)
{
	/* A script may have many lines. */
	static const struct syntax *known[VERBS][AS_SCRIPT + 1];

	if (!known[verb][role]) {
		struct arena *current = arena_use(NULL);

		known[verb][role] = command_syntax(verb, role);
		arena_use(current);
	}
	struct arguments arguments = options_parse(known[verb][role], (char *const *)words);

	if (role != AS_TOOL)
		command_expect_operands(verb, &arguments);
	for (size_t i = 0; i < arguments.use_count; i++) {
		const struct option_row *row = command_option(verb, role, arguments.uses[i].name);

		if (role == AS_SCRIPT && row->not_in_script)
			die(EXIT_USAGE, "bad-script", "%s cannot be used in a script", row->name);
		if (text_equal(row->name, "--env"))
			hide_credential(&arguments.uses[i]);
		if (row->form != ANY_TEXT)
			cJSON_Delete(read_value(row, arguments.uses[i].value));
	}
	return arguments;
}

const cJSON *parameter_of(const struct option_row *row, const cJSON *parameters)
{
	const char *dot = row->key ? strchr(row->key, '.') : NULL;

	if (dot)
		return json_get(
		    json_get(parameters, format("%.*s", (int)(dot - row->key), row->key)), dot + 1);
	return row->key ? json_get(parameters, row->key) : NULL;
}

static void set_parameter(cJSON *parameters, const char *key, cJSON *value)
{
	const char *dot = strchr(key, '.');

	if (dot) {
		const char *outer = format("%.*s", (int)(dot - key), key);

		if (!json_get(parameters, outer))
			json_set(parameters, outer, json_object());
		parameters = json_get(parameters, outer);
		key = dot + 1;
	}
	json_set(parameters, key, value);
}

/* NULL if there is nothing to record. */
static cJSON *recorded_value(const struct option_row *row, const struct arguments *arguments)
{
	const char *value = option_value(arguments, row->name, row->usual);

	if (!row->value)
		return cJSON_CreateBool(option_given(arguments, row->name));
	if (!value || (row->form != BOXES && row->form != TEXTS))
		return value ? read_value(row, value) : NULL;
	struct list values = option_values(arguments, row->name);
	cJSON *all = json_array();

	for (size_t i = 0; i < values.count; i++)
		json_append(all, read_value(row, values.items[i]));
	return all;
}

cJSON *command_parameters(enum verb verb, const struct arguments *arguments)
{
	cJSON *parameters = json_object(), *value;

	each_option (row, UINT64_C(1) << verb)
		if (row->key &&
		    option_applies(row, verb_rows[verb].words ? first_operand(arguments) : NULL) &&
		    (value = recorded_value(row, arguments)))
			set_parameter(parameters, row->key, value);
	return parameters;
}

void add_uses(struct list *words, const struct arguments *arguments)
{
	for (size_t i = 0; i < arguments->use_count; i++)
		LIST_ADD(words, arguments->uses[i].name, arguments->uses[i].value,
		    arguments->uses[i].second);
}
