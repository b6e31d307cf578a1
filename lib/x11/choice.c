#include "lib/x11/choice.h"

#include <inttypes.h>
#include <locale.h>

#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"

const char *const role_names[] = { "main", "dialog", "popup", "other", NULL };

static void compile(regex_t *compiled, const char *what, const char *pattern, int flags)
{
	char problem[100];

	int error = regcomp(compiled, pattern, REG_EXTENDED | REG_NOSUB | flags);

	if (error) {
		regerror(error, compiled, problem, sizeof(problem));
		die_usage("%s \"%s\" is not a regular expression: %s", what, pattern, problem);
	}
}

static void read_kinds(struct window_choice *choice, const struct arguments *arguments)
{
	struct list definitions = option_values(arguments, "--define-kind"), known = { 0 };

	choice->rules = allocate(definitions.count, sizeof(*choice->rules));
	for (size_t i = 0; i < definitions.count; i++) {
		struct kind_rule *rule = &choice->rules[choice->rule_count++];
		const char *pattern;

		rule->kind = option_split("--define-kind", definitions.items[i], &pattern);
		compile(&rule->title, "the kind's title", pattern, REG_ICASE);
		if (!text_is_among(rule->kind, role_names) &&
		    !(known.count && text_is_among(rule->kind, known.items)))
			list_add(&known, rule->kind);
	}
	list_extend(&known, role_names);
	list_sort(&known);
	if (choice->kind && !list_sorted_contains(&known, choice->kind))
		die_usage("unknown window kind \"%s\"; the kinds are %s", choice->kind,
		    list_join(&known, ", "));
}

struct window_choice choice_read(const struct arguments *arguments, const char *default_kind)
{
	const char *id = option_value(arguments, "--window", NULL);
	const char *screen = option_value(arguments, "--screen-number", NULL);
	struct window_choice choice = {
		.kind = option_value(arguments, "--window-kind", NULL),
		.title = option_value(arguments, "--title", NULL),
		.id = id ? (uint32_t)require_integer("--window", id, 1, UINT32_MAX) : 0,
		.screen = screen ? require_int("--screen-number", screen, 0, 255) : -1,
		.root = option_given(arguments, "--root"),
	};
	bool narrowed = choice.kind || choice.title || choice.id;

	/* Titles are UTF-8 whatever the caller's locale is. Its files can be read only before
	 * confinement. */
	if (choice.title || option_given(arguments, "--define-kind") ||
	    option_given(arguments, "--sensitive") || option_given(arguments, "--anchor"))
		setlocale(LC_CTYPE, "C.UTF-8");
	if (choice.root && narrowed)
		die_usage("--root cannot be used with --window-kind, --title or --window");
	if (!choice.root && !narrowed)
		choice.kind = default_kind;
	if (choice.title)
		compile(&choice.title_pattern, "--title", choice.title, 0);
	read_kinds(&choice, arguments);
	return choice;
}

struct window_choice choice_at(const struct window_choice *base, const cJSON *place)
{
	struct window_choice choice = { .kind = json_string(place, "window_kind"),
		.title = json_string(place, "title"),
		.screen = -1,
		.rules = base->rules,
		.rule_count = base->rule_count };

	if (choice.title)
		compile(&choice.title_pattern, "the title", choice.title, 0);
	return choice;
}

char *choice_wording(const struct window_choice *choice)
{
	return format("%s%swindow%s%s%s", choice->kind ? choice->kind : "", choice->kind ? " " : "",
	    choice->id ? format(" %" PRIu32, choice->id) : "",
	    choice->title ? format(" with a title matching \"%s\"", choice->title) : "",
	    choice->screen >= 0 ? format(" on screen %d", choice->screen) : "");
}

void choice_free(struct window_choice *choice)
{
	if (choice->title)
		regfree(&choice->title_pattern);
	for (size_t i = 0; i < choice->rule_count; i++)
		regfree(&choice->rules[i].title);
}
