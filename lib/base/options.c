#include "lib/base/options.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"

static void answer_standard_options(const char *word, const char *usage)
{
	if (text_equal(word, "--help") || text_equal(word, "-h"))
		printf("usage: %s\n", usage);
	else if (text_equal(word, "--version"))
		printf("%.*s %s\n", (int)strcspn(die_speaker(), " "), die_speaker(), VERSION);
	else
		return;
	exit(fflush(stdout) ? EXIT_SYSTEM : EXIT_DONE);
}

static noreturn void refuse(const char *what, const char *word, const char *const *known)
{
	const char *nearest = text_nearest(word, known);

	if (nearest)
		die_usage("unknown %s \"%s\"; did you mean %s?", what, word, nearest);
	die_usage("unknown %s \"%s\"; see --help", what, word);
}

int option_arity(const struct syntax *syntax, const char *name)
{
	for (const char *at = syntax->options; *at; at += strspn(at, "= ")) {
		size_t length = strcspn(at, "= "), dashes = *at == '-' ? 0 : strlen("--");

		if (strncmp(name, "--", dashes) == 0 && strncmp(name + dashes, at, length) == 0 &&
		    !name[dashes + length])
			return (int)strspn(at + length, "=");
		at += length;
	}
	return -1;
}

/* Each with its dashes, and an = for each value. */
static struct list spell_options(const struct syntax *syntax)
{
	struct list spelled = { 0 };

	for (char *rest = copy_string(syntax->options), *name; (name = strsep(&rest, " "));)
		if (*name)
			list_add(&spelled, format("%s%s", *name == '-' ? "" : "--", name));
	return spelled;
}

static size_t require_arity(const struct syntax *syntax, const char *name)
{
	int arity = option_arity(syntax, name);

	if (arity >= 0)
		return (size_t)arity;
	struct list known = spell_options(syntax);

	for (size_t i = 0; i < known.count; i++)
		known.items[i] = format("%.*s", (int)strcspn(known.items[i], "="), known.items[i]);
	refuse("option", name, known.count ? known.items : WORDS("--help"));
}

void arguments_add(struct arguments *arguments, const char *name, const char *value)
{
	arguments->uses =
	    reallocate(arguments->uses, arguments->use_count + 1, sizeof(*arguments->uses));
	arguments->uses[arguments->use_count++] = (struct option_use){ name, value, NULL };
}

struct arguments arguments_only(const struct arguments *arguments, const char *const *names)
{
	struct arguments kept = { .syntax = arguments->syntax };

	for (size_t i = 0; i < arguments->use_count; i++)
		if (text_is_among(arguments->uses[i].name, names))
			arguments_add(&kept, arguments->uses[i].name, arguments->uses[i].value);
	return kept;
}

/* For completion. */
static void answer_listing(const char *word, const struct syntax *syntax)
{
	if (!text_is_among(word, WORDS("--list-options", "--list-words")))
		return;
	const char *const *listed =
	    text_equal(word, "--list-words") ? syntax->words : spell_options(syntax).items;

	for (; listed && *listed; listed++)
		puts(*listed);
	exit(fflush(stdout) ? EXIT_SYSTEM : EXIT_DONE);
}

/* Returns how many further words it used. */
static size_t take_option(struct arguments *arguments, char *const *words)
{
	const char *attached = strchr(words[0], '='), *values[2] = { NULL, NULL };
	char *name = format("%.*s", (int)strcspn(words[0], "="), words[0]);
	size_t wanted = require_arity(arguments->syntax, name), used = 0;

	if (attached && !wanted)
		die_usage("%s takes no value", name);
	for (size_t i = 0; i < wanted && i < LENGTH(values); i++) {
		values[i] = i == 0 && attached ? attached + 1 : words[++used];
		if (!values[i])
			die_usage("%s needs %s", name, wanted == 1 ? "a value" : "two values");
	}
	arguments_add(arguments, name, values[0]);
	arguments->uses[arguments->use_count - 1].second = values[1];
	return used;
}

struct arguments options_parse(const struct syntax *syntax, char *const *words)
{
	struct arguments arguments = { .syntax = syntax };
	bool ended = false;

	for (; *words; words++) {
		if (!ended && !syntax->gives_no_help) {
			answer_standard_options(*words, syntax->usage);
			answer_listing(*words, syntax);
		}
		if (!ended && text_equal(*words, "--")) {
			ended = true;
		} else if (!ended && **words == '-' &&
		    ((*words)[1] == '-' || option_arity(syntax, *words) >= 0)) {
			words += take_option(&arguments, words);
		} else {
			list_add(&arguments.operands, *words);
			ended = ended || arguments.operands.count == syntax->command_at;
		}
	}
	return arguments;
}

bool option_given(const struct arguments *arguments, const char *name)
{
	for (size_t i = 0; i < arguments->use_count; i++)
		if (text_equal(arguments->uses[i].name, name))
			return true;
	return false;
}

const char *option_value(const struct arguments *arguments, const char *name, const char *fallback)
{
	for (size_t i = arguments->use_count; i-- > 0;)
		if (text_equal(arguments->uses[i].name, name))
			return arguments->uses[i].value;
	return fallback;
}

struct list option_values(const struct arguments *arguments, const char *name)
{
	struct list values = { 0 };

	for (size_t i = 0; i < arguments->use_count; i++)
		if (text_equal(arguments->uses[i].name, name))
			list_add(&values, arguments->uses[i].value);
	return values;
}

int option_descriptor(const struct arguments *arguments, const char *name, bool required)
{
	if (required && !option_given(arguments, name))
		die_usage("%s is needed", name);
	return require_int(name, option_value(arguments, name, "-1"), required ? 0 : -1, INT_MAX);
}

const char *option_choice(const struct arguments *arguments, const char *const *names)
{
	const char *chosen = NULL;

	for (; *names; names++) {
		if (!option_given(arguments, *names))
			continue;
		if (chosen)
			die_usage("%s and %s cannot be used together", chosen, *names);
		chosen = *names;
	}
	return chosen;
}

void option_needs(
    const struct arguments *arguments, const char *const *names, bool allowed, const char *what)
{
	for (; *names && !allowed; names++)
		if (option_given(arguments, *names))
			die_usage("%s needs %s", *names, what);
}

char *option_split(const char *option, const char *pair, const char **value)
{
	const char *equals = strchr(pair, '=');

	if (!equals || equals == pair)
		die_usage("%s needs NAME=VALUE, not \"%s\"", option, pair);
	*value = equals + 1;
	return format("%.*s", (int)(equals - pair), pair);
}

void require_plain_name(const char *what, const char *name)
{
	if (!text_is_plain_name(name))
		die_usage("%s \"%s\" is not a plain file name; " PLAIN_NAME_RULE, what, name);
}

/* The form of the usage that has the first operand as a word, such as drag; or else the first. */
static const char *fitting_form(const struct arguments *arguments)
{
	const char *const *words = arguments->syntax->words;
	const char *first = arguments->operands.count ? arguments->operands.items[0] : NULL;
	struct list forms = text_lines(copy_string(arguments->syntax->usage));

	for (size_t i = 0; words && text_is_among(first, words) && i < forms.count; i++) {
		const char *form = forms.items[i] + strspn(forms.items[i], " ");

		if (*form != '-' && strstr(format("%s ", form), format(" %s ", first)))
			return form;
	}
	return forms.items[0];
}

void options_expect(const struct arguments *arguments, size_t least, size_t most)
{
	if (arguments->operands.count < least)
		die_usage("too few arguments; usage: %s", fitting_form(arguments));
	if (arguments->operands.count > most)
		die_usage("unexpected argument \"%s\"; usage: %s", arguments->operands.items[most],
		    fitting_form(arguments));
}

void options_refuse_verb(const char *verb, const char *const *known, const char *usage)
{
	if (!verb)
		die_usage("a command is needed; see --help");
	answer_standard_options(text_equal(verb, "help") ? "--help" : verb, usage);
	refuse("command", verb, known);
}
