/* Carrying the answers of xkb-memo and gl-memo.so from one start of an X server to the next. */
#include "launch/keeper/keeper.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "launch/gl-memo.h"
#include "launch/memo-file.h"
#include "launch/xkb-memo.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/session/scratch.h"

#define HOST_XKBCOMP "/usr/bin/xkbcomp"
#define DRIVERS "/session/drivers"

void memos_add_options(struct list *words, const struct configuration *configuration)
{
	if (access(HOST_XKBCOMP, X_OK) == 0)
		LIST_ADD(words, "--keep-fd", format("%d", FD_KEYMAP), "--ro", HOST_XKBCOMP,
		    REAL_XKBCOMP, "--ro", SCRATCH_PROGRAMS "/xkb-memo", HOST_XKBCOMP);
	if (configuration->gl && access(REAL_GL_DRIVER, R_OK) == 0)
		LIST_ADD(words, "--keep-fd", format("%d", FD_GL_FORMATS), "--ro",
		    SCRATCH_PROGRAMS "/gl-memo.so", DRIVERS GL_DRIVER, "--env",
		    "LIBGL_DRIVERS_PATH=" DRIVERS);
}

static struct memo lend(const char *name, struct command *holder, int theirs)
{
	struct memo memo = { .kept = memo_file_open(name),
		.lent = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING) };

	memo.text = memo_file_read(memo.kept);
	if (memo.lent < 0 || !write_all(memo.lent, memo.text.data, memo.text.length))
		die_system("cannot make a file in memory");
	command_pass(holder, memo.lent, theirs);
	return memo;
}

void memos_lend(struct keeper *keeper, struct command *holder)
{
	keeper->keymap = lend("keymap", holder, FD_KEYMAP);
	if (keeper->configuration->gl)
		keeper->gl_formats = lend("gl-formats", holder, FD_GL_FORMATS);
}

static void take_back(struct memo memo)
{
	if (fcntl(memo.lent, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) < 0 ||
	    lseek(memo.lent, 0, SEEK_SET) < 0)
		die_system("cannot seal a file in memory");
	struct buffer text = memo_file_read(memo.lent);

	if (text.length != memo.text.length ||
	    (text.length && memcmp(text.data, memo.text.data, text.length) != 0))
		memo_file_write(memo.kept, text);
	release(text.data);
	release(memo.text.data);
	close(memo.kept);
	close(memo.lent);
}

void memos_take_back(struct keeper *keeper)
{
	take_back(keeper->keymap);
	if (keeper->configuration->gl)
		take_back(keeper->gl_formats);
}
