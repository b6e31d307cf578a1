/* genera-computer-use: xwitness with the genera profile, and with the museum's command line. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/genera/genera.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/process.h"
#include "lib/base/text.h"

#define USAGE                                                                                      \
	"usage: genera-computer-use [--state-root DIR] COMMAND [ARG...]\n"                         \
	"The commands are those of xwitness, with the differences in genera-computer-use(1).\n\n"

/* If the next words give that option, passes over them and returns its value; else NULL. */
static const char *take_option(const char *const **words, const char *name)
{
	const char *word = **words;

	if (word && text_starts_with(word, format("%s=", name))) {
		*words += 1;
		return word + strlen(name) + 1;
	}
	if (!text_equal(word, name))
		return NULL;
	if (!(*words)[1])
		die_usage("%s needs a value", name);
	*words += 2;
	return (*words)[-1];
}

/* Returns the session that they name, or NULL. */
static const char *take_leading_options(const char *const **words)
{
	const char *session = NULL, *value;

	for (;;) {
		if ((value = take_option(words, "--session")))
			session = value;
		else if (!(value = take_option(words, "--state-root")))
			return session;
		else if (!*value)
			die_usage("--state-root needs a folder");
		else
			setenv("XWITNESS_ROOT", path_absolute(value), true);
	}
}

static struct command xwitness(const char *session, const char *const *words)
{
	struct list all = { 0 };

	list_add(&all, path_installed(BIN_FOLDER "/xwitness"));
	list_add_option(&all, "--session", session);
	list_extend(&all, words);
	/* Not SIGKILL: it is to release its keys, and log how it ended. */
	return (struct command){ .words = all.items, .death_signal = SIGTERM };
}

static noreturn void hand_over(const char *session, const char *const *words)
{
	struct command command = xwitness(session, words);

	if (text_is_among(words[0], WORDS("--help", "-h")) &&
	    !write_all(STDOUT_FILENO, USAGE, strlen(USAGE)))
		die_system("cannot print the usage");
	process_become(&command);
}

static int run(const struct translated *translated)
{
	struct command command = xwitness(NULL, translated->words.items);
	int output = json_memory_file(NULL);

	command_pass(&command, output, STDOUT_FILENO);
	if (translated->input >= 0)
		command_pass(&command, translated->input, STDIN_FILENO);
	int status = process_stand_in(&command);
	cJSON *said = json_read_back(output);

	/* One that a signal has ended says nothing. */
	if (!said)
		return status;
	status = translate_result(translated, said, status);
	json_print(said);
	return status;
}

int main(int argc, char **argv)
{
	const char *const *words = (const char *const *)argv + (argc > 0);

	fill_standard_descriptors();
	setenv("XWITNESS_PROFILE", "genera", true);
	const char *session = take_leading_options(&words);
	enum verb verb = verb_named(words[0]);

	if (text_equal(words[0], "--version"))
		verb_refuse(words[0]);
	if (verb != VERBS)
		die_name_command("genera-computer-use", verb_rows[verb].name);
	if (!is_translated(verb))
		hand_over(session, words);
	struct translated translated = translate_words(verb, words + 1, session);

	/* The output is then a picture. */
	if (option_given(&translated.arguments, "--stdout"))
		hand_over(NULL, translated.words.items);
	return run(&translated);
}
