/*
 * The least that a program can do for the jobs that need no display, for the benchmark's floors.
 *
 *     least hash FILE...             hashes them
 *     least note FILE [COMMAND...]   appends the command's output to the file, and syncs that
 *     xkbcomp ARG... OUTPUT          under this name, copies /tmp/keymap and compiles nothing
 */
#include <fcntl.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/process.h"
#include "lib/base/text.h"

static bool copy_keymap(const char *output)
{
	struct buffer source = { 0 }, keymap = { 0 };

	return read_bounded(STDIN_FILENO, SIZE_MAX, &source) &&
	    read_file(AT_FDCWD, "/tmp/keymap", SIZE_MAX, &keymap) &&
	    write_all(create_file(AT_FDCWD, output, 0600), keymap.data, keymap.length);
}

static bool note(const char *path, char **words)
{
	int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
	struct command command = { .words = (const char *const *)words };
	struct buffer said = { 0 };

	if (*words && process_capture(&command, &said) != EXIT_DONE)
		return false;
	buffer_append_string(&said, "\n");
	return write_all(file, said.data, said.length) && finish_writing(file);
}

static bool hash(char **paths)
{
	struct digest digest;

	while (*paths &&
	    digest_descriptor(open(*paths, O_RDONLY | O_CLOEXEC), &digest, &(int64_t){ 0 }))
		paths++;
	return !*paths;
}

int main(int argc, char **argv)
{
	if (argc < 3)
		die_usage("least needs a job and a file");
	if (text_equal(path_name(argv[0]), "xkbcomp") ? !copy_keymap(argv[argc - 1]) :
		text_equal(argv[1], "note")	      ? !note(argv[2], argv + 3) :
							!hash(argv + 2))
		die_system("cannot do that");
	return EXIT_DONE;
}
