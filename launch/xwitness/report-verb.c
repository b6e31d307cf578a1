/* report: a page, or an animation. */
#include <string.h>

#include "launch/evidence.h"
#include "launch/xwitness/verbs.h"
#include "lib/die.h"
#include "lib/number.h"
#include "lib/path.h"
#include "lib/text.h"

static bool is_chosen(const cJSON *entry, const char *choice)
{
	int64_t number = json_integer(json_get(entry, "screenshot"), "number", -1);
	int range[2];

	return picture_is_called(entry, choice) ||
	    (parse_integers(choice, '-', 2, range) && number >= range[0] && number <= range[1]);
}

static void add_pictures(struct list *words, const struct evidence *evidence, const char *choice)
{
	size_t before = words->count;

	json_each (entry, evidence->entries)
		if (choice ? is_chosen(entry, choice) :
			     text_equal(json_string(entry, "action"), "screenshot"))
			LIST_ADD(words, evidence_picture(evidence, entry));
	if (words->count == before)
		die(EXIT_REFUSED, "no-file", "that generation has no picture %s",
		    choice ? choice : "to show");
}

static struct list animation_words(const struct arguments *arguments, const char *path)
{
	struct evidence evidence =
	    evidence_open(path, option_value(arguments, "--generation", NULL));
	char *rest = option_given(arguments, "--pictures") ?
	    copy_string(option_value(arguments, "--pictures", NULL)) :
	    NULL;
	const char *output = option_value(arguments, "--animation", NULL);
	struct list words = { 0 };

	if (strcasecmp(output + (strlen(output) > 4 ? strlen(output) - 4 : 0), ".gif") == 0)
		die_usage("the animation is a PNG; give it a name that ends in .png");
	LIST_ADD(&words, path_installed(BIN_FOLDER "/xshot"), "animate", "--frame-ms",
	    option_value(arguments, "--frame-ms", "1000"), "--");
	do
		add_pictures(&words, &evidence, strsep(&rest, ","));
	while (rest);
	list_add(&words, output);
	return words;
}

int verb_report(const struct arguments *arguments, struct session *session)
{
	const char *generation = option_value(arguments, "--generation", NULL);
	struct list words = { 0 };

	options_expect(arguments, 0, 1);
	option_choice(arguments, WORDS("--output", "--animation"));
	option_needs(arguments, WORDS("--pictures", "--frame-ms"),
	    option_given(arguments, "--animation"), "--animation");
	if (!arguments->operands.count)
		session_require(session);
	const char *path = arguments->operands.count ?
	    evidence_locate(arguments->operands.items[0]) :
	    session->path;

	if (option_given(arguments, "--animation")) {
		words = animation_words(arguments, path);
	} else {
		LIST_ADD(&words, path_installed(LIBEXEC_FOLDER "/record-report"),
		    generation ? "--generation" : NULL, generation);
		LIST_ADD(&words, "--", path,
		    path_absolute(option_value(arguments, "--output",
			format("%s-report.html", path_name(path_parent(format("%s/.", path)))))));
	}
	process_become(&(struct command){ .words = words.items });
}
