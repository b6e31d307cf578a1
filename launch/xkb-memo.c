/*
 * xkb-memo: stand where the X server looks for xkbcomp, and answer as that did last time, if the
 * question and the keyboard data are the same. Compiling the keymap is a fifth of the server's
 * start.
 */
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "launch/xkb-memo.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/options.h"
#include "lib/base/process.h"
#include "lib/base/text.h"

enum { KEYMAP_LIMIT = 4 << 20, FOLDERS_OPEN = 8 };

static const struct syntax syntax = { "xkb-memo XKBCOMP-OPTION... OUTPUT < KEYMAP", "",
	.command_at = 0 };
static time_t last_change;

static int note_change(const char *path, const struct stat *status, int kind)
{
	(void)path;
	if (kind != FTW_NS && status->st_ctime > last_change)
		last_change = status->st_ctime;
	return 0;
}

/* Not the whole of that folder, where a link may lead to the output of the host's own X servers. */
static void note_changes_in(const char *root)
{
	for (const char *const *part = WORDS("keycodes", "types", "compat", "symbols", "geometry");
	     *part; part++)
		ftw(format("%s/%s", root, *part), note_change, FOLDERS_OPEN);
}

/* All that the answer depends on. */
static char *describe_question(const struct list *words, struct buffer source)
{
	ftw(REAL_XKBCOMP, note_change, 1);
	for (size_t i = 1; i < words->count; i++)
		if (text_starts_with(words->items[i], "-R"))
			note_changes_in(words->items[i] + strlen("-R"));
	return format(
	    "%jd %s\n%s", (intmax_t)last_change, list_join(words, " "), buffer_string(&source));
}

/* A memo is the question, the answer's length and the answer, with a NUL after the first two. */
static bool recall(const char *question, const char *output)
{
	struct buffer memo = { 0 };
	size_t asked = strlen(question) + 1;

	if (lseek(FD_KEYMAP, 0, SEEK_SET) < 0 || !read_bounded(FD_KEYMAP, KEYMAP_LIMIT, &memo) ||
	    memo.length <= asked || !text_equal(memo.data, question))
		return false;
	size_t start = asked + strlen(memo.data + asked) + 1;

	return start < memo.length && strtoul(memo.data + asked, NULL, 10) == memo.length - start &&
	    write_all(create_file(AT_FDCWD, output, 0600), memo.data + start, memo.length - start);
}

/* It fails once the keeper has sealed the file, which is before the guest runs. */
static void remember(const char *question, const char *output)
{
	struct buffer answer = { 0 };

	if (clock_is_recent(last_change) || !read_file(AT_FDCWD, output, KEYMAP_LIMIT, &answer) ||
	    ftruncate(FD_KEYMAP, 0) < 0 || lseek(FD_KEYMAP, 0, SEEK_SET) < 0)
		return;
	const char *length = format("%zu", answer.length);

	if (write_all(FD_KEYMAP, question, strlen(question) + 1) &&
	    write_all(FD_KEYMAP, length, strlen(length) + 1))
		write_all(FD_KEYMAP, answer.data, answer.length);
}

int main(int argc, char **argv)
{
	struct list words = { 0 };

	die_without_json();
	/* Any longer list is xkbcomp's to read. */
	if (argc < 3) {
		struct arguments arguments = options_parse(&syntax, argv + (argc > 0));

		options_expect(&arguments, 2, SIZE_MAX);
	}
	list_add(&words, REAL_XKBCOMP);
	list_extend(&words, (const char *const *)argv + 1);
	struct buffer source = read_input("-", KEYMAP_LIMIT, "the keymap");
	const char *question = describe_question(&words, source), *output = argv[argc - 1];
	struct command command = { .words = words.items };

	if (recall(question, output))
		return EXIT_DONE;
	command_pass(&command, memory_file(source.data, source.length), STDIN_FILENO);
	int status = process_wait(process_start(&command));

	if (status == EXIT_DONE)
		remember(question, output);
	return status;
}
