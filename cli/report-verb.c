/* report: a page, an animation or a video. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/report-video.h"
#include "cli/verbs.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/output-file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/call.h"
#include "lib/command/evidence.h"
#include "lib/session/session-folder.h"

/* What is near the beginning of each kind of file that we write. */
#define PAGE_MARK                                                                                  \
	"content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src "      \
	"'sha256-"
#define ANIMATION_MARK "xwitness animation"

/* A record must stay as it is, whatever the caller says. A session's runtime is no record. */
static bool is_in_record(const char *path)
{
	const char *below = "";

	for (const char *folder = realpath(path_parent(path), NULL);
	     folder && !text_equal(folder, "/");
	     below = path_name(folder), folder = path_parent(folder))
		if (access(format("%s/" SESSION_MARKER, folder), F_OK) == 0)
			return !text_equal(below, SESSION_RUNTIME) &&
			    (*below || access(path, F_OK) == 0);
	return false;
}

static void make_way(const struct arguments *arguments, const char *path, bool ours)
{
	if (is_in_record(path) && !(ours && access(path, F_OK) == 0))
		die(EXIT_USAGE, "bad-file", "%s is among a session's records; name a place outside",
		    path);
	if (!ours && !option_given(arguments, "--force"))
		die(EXIT_USAGE, "bad-file",
		    "%s is there already, and is not an earlier report; choose another name, or "
		    "add --force",
		    path);
}

static void spare_bag(const char *record, const char *output, const char *what, const char *option)
{
	const char *real = realpath(record, NULL), *place = realpath(path_parent(output), NULL);

	if (real && place && !text_equal(evidence_payload(real), real) &&
	    path_within(place, real) && !text_equal(output, "-"))
		die_usage(
		    "%s inside the bag would break it; give %s a place outside", what, option);
}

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
	LIST_ADD(&words, path_installed(LIBEXEC_FOLDER "/xshot-files"), "animate", "--frame-ms",
	    option_value(arguments, "--frame-ms", "1000"), "--");
	do
		add_pictures(&words, &evidence, strsep(&rest, ","));
	while (rest);
	bool ours = output_may_replace(output, ANIMATION_MARK);

	make_way(arguments, path_absolute(output), ours);
	/* xshot replaces only pictures. */
	if (!ours && unlink(output) < 0)
		die_system("cannot replace %s", output);
	list_add(&words, path_absolute(output));
	return words;
}

/* A bag's signature is beyond record-report, which is confined; so it is given the verdict. */
static struct command page_command(const struct arguments *arguments, const char *path)
{
	const char *generation = option_value(arguments, "--generation", NULL),
		   *real = realpath(path, NULL);
	const char *signers = option_value(arguments, "--allowed-signers", NULL);
	const char *output = path_absolute(option_value(
	    arguments, "--output", format("%s-report.html", path_name(real ? real : path))));
	bool is_bag = real && !text_equal(evidence_payload(real), real);
	struct command command = { 0 };
	struct list words = { 0 };

	spare_bag(path, output, "a page", "--output");
	make_way(arguments, output, output_may_replace(output, PAGE_MARK));
	LIST_ADD(&words, path_installed(LIBEXEC_FOLDER "/record-report"));
	list_add_option(&words, "--generation", generation);
	list_add_option(&words, "--index", option_value(arguments, "--index", NULL));
	if (is_bag || signers) {
		struct called verdict = call("xwitness",
		    signers ? WORDS("verify", "--allowed-signers", signers, "--", path) :
			      WORDS("verify", "--", path),
		    NULL, false);

		if (!json_get(verdict.said, "verified"))
			json_die(verdict.status, verdict.said);
		command_pass(&command, json_memory_file(verdict.said), 3);
		LIST_ADD(&words, "--verdict-fd", "3");
	}
	LIST_ADD(&words, "--", path, output);
	command.words = words.items;
	return command;
}

static int make_video(const struct arguments *arguments, const char *path)
{
	const char *output = path_absolute(option_value(arguments, "--video", NULL));

	video_require(output);
	spare_bag(path, output, "a video", "--video");
	make_way(arguments, output, video_may_replace(output));
	video_make(arguments, path, output);
	return EXIT_DONE;
}

int verb_report(const struct arguments *arguments, struct session *session)
{
	const char *other = option_choice(arguments, WORDS("--animation", "--video"));
	bool animated = text_equal(other, "--animation");
	const char *path = chosen_record(arguments, session);

	option_needs(arguments, WORDS("--output", "--allowed-signers", "--index"), !other,
	    format("a page, not %s", other ? other : ""));
	option_needs(arguments, WORDS("--screen-number"), other && !animated, "--video");
	option_needs(arguments, WORDS("--pictures", "--frame-ms"), animated, "--animation");
	if (!arguments->operands.count)
		session_look(session);
	if (other && !animated)
		return make_video(arguments, path);
	struct command command = animated ?
	    (struct command){ .words = animation_words(arguments, path).items } :
	    page_command(arguments, path);

	process_become(&command);
}
