/* Carrying xkb-memo's answer from one start to the next. */
#include "launch/keeper/keeper.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "launch/memo-file.h"
#include "launch/xkb-memo.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/session/scratch.h"

#define HOST_XKBCOMP "/usr/bin/xkbcomp"

void keymap_add_options(struct list *words)
{
	if (access(HOST_XKBCOMP, X_OK) == 0)
		LIST_ADD(words, "--keep-fd", format("%d", FD_KEYMAP), "--ro", HOST_XKBCOMP,
		    REAL_XKBCOMP, "--ro", SCRATCH_PROGRAMS "/xkb-memo", HOST_XKBCOMP);
}

void keymap_lend(struct keeper *keeper, struct command *holder)
{
	struct keymap_memo *memo = &keeper->keymap;

	memo->kept = memo_file_open("keymap");
	memo->text = memo_file_read(memo->kept);
	memo->lent = memfd_create("keymap", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (memo->lent < 0 || !write_all(memo->lent, memo->text.data, memo->text.length))
		die_system("cannot make a file in memory");
	command_pass(holder, memo->lent, FD_KEYMAP);
}

void keymap_take_back(struct keeper *keeper)
{
	struct keymap_memo *memo = &keeper->keymap;

	if (fcntl(memo->lent, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) < 0 ||
	    lseek(memo->lent, 0, SEEK_SET) < 0)
		die_system("cannot seal a file in memory");
	struct buffer text = memo_file_read(memo->lent);

	if (text.length != memo->text.length ||
	    (text.length && memcmp(text.data, memo->text.data, text.length) != 0))
		memo_file_write(memo->kept, text);
	close(memo->kept);
	close(memo->lent);
}
