/* The files in which the X server keeps its screens, and from which the tools read them. */
#include "launch/keeper/keeper.h"

#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/scratch.h"

#define SERVERS_FOLDER "/session"

/* Whole huge pages, which the kernel gives only within a file's size. */
static off_t file_size(const char *screen)
{
	enum { WIDTH, HEIGHT, DEPTH, HEADER = 64 << 10, HUGE_PAGE = 2 << 20 };
	int size[3] = { 0 };

	parse_integers(screen, 'x', 3, size);
	off_t row = (size[DEPTH] > 16 ? 4 : (size[DEPTH] + 7) / 8) * (off_t)size[WIDTH];

	return roundup(HEADER + roundup(row, 4) * size[HEIGHT], HUGE_PAGE);
}

/* None under too low a limit on the size of a file. The tools then ask the server for pixels. */
static int count_files(const struct configuration *configuration)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_FSIZE, &limit);
	for (size_t i = 0; i < configuration->screens.count; i++)
		if ((rlim_t)file_size(configuration->screens.items[i]) > limit.rlim_cur)
			return 0;
	return (int)configuration->screens.count;
}

void screens_make_files(int scratch, const struct configuration *configuration)
{
	for (int i = 0, count = count_files(configuration); i < count; i++) {
		int file = create_file(
		    scratch, format("%s/" SCREEN_FILE, path_name(SCRATCH_SCREENS), i), 0666);

		if (ftruncate(file, file_size(configuration->screens.items[i])) < 0 ||
		    close(file) < 0)
			die_system("cannot make " SCRATCH_SCREENS " in the session");
	}
}

/* The server is given each file and not the folder, so it cannot put anything in a file's place. */
void screens_add_mounts(struct list *words, const struct configuration *configuration)
{
	for (int i = 0, count = count_files(configuration); i < count; i++)
		LIST_ADD(words, "--rw", format(SCRATCH_SCREENS "/" SCREEN_FILE, i),
		    format(SERVERS_FOLDER "/" SCREEN_FILE, i));
}

void screens_add_options(struct list *words, const struct configuration *configuration)
{
	/* The pointer would be drawn in the files. Programs and viewers still learn its shape. */
	if (count_files(configuration))
		LIST_ADD(words, "-fbdir", SERVERS_FOLDER, "-nocursor");
	for (size_t i = 0; i < configuration->screens.count; i++)
		LIST_ADD(words, "-screen", format("%zu", i), configuration->screens.items[i]);
}
