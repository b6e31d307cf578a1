/* What run shares of its caller's: the working folder, and what its programs need of the host. */
#include "cli/configure/configure.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/configure/toolchains.h"
#include "lib/base/die.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/session-folder.h"
#include "lib/session/trees.h"

/* The account's own may differ from $HOME, and holds as much. */
static bool holds_home(const char *path)
{
	const struct passwd *account = getpwuid(geteuid());
	const char *homes[] = { getenv("HOME"), account ? account->pw_dir : NULL }, *real;

	for (size_t i = 0; i < LENGTH(homes); i++)
		if (homes[i] && (real = realpath(homes[i], NULL)) && path_within(real, path))
			return true;
	return false;
}

/* Why a folder cannot be shown without its being asked for; or NULL. */
static const char *reason_to_hide(const char *path)
{
	if (is_reserved(path) || path_within(path, "/sys") ||
	    text_is_among(path, WORDS("/run", "/var", "/var/tmp", "/home")))
		return "belongs to the whole system";
	if (holds_home(path))
		return "is or holds your home folder";
	if (path_within(path, state_root(true)) || path_within(state_root(true), path))
		return "overlaps the records (see XWITNESS_ROOT)";
	return NULL;
}

/* Root's sandbox has no capabilities, so only as the folder's owner can it write there. */
static void take_on_owner(struct configuration *configuration, const char *folder)
{
	struct stat status;

	if (stat(folder, &status) < 0)
		die_system("cannot look at %s", folder);
	if (status.st_uid == 0)
		configuration->keep_root = true;
	else
		configuration->user =
		    format("%u:%u", status.st_uid, status.st_gid ? status.st_gid : NOBODY);
}

/* The guest gets an empty folder there, so that tools find what is shown of home where it was. */
static void set_home(struct configuration *configuration)
{
	const char *home = getenv("HOME");
	const struct passwd *account = getpwuid(geteuid());

	if (home && *home == '/' && !strpbrk(home, ":\n") && !is_reserved(path_tidy(home)) &&
	    !in_system_tree(path_tidy(home)) &&
	    text_valid_length(home, strlen(home)) == strlen(home))
		configuration->home = path_tidy(home);
	if (account)
		configuration->user_name = account->pw_name;
}

/* A step of GitHub's gives its results by appending to these. */
static void share_step_files(struct list *writable)
{
	for (const char *const *variable =
		 WORDS("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_ENV", "GITHUB_PATH");
	     *variable; variable++) {
		const char *given = getenv(*variable), *real = given ? realpath(given, NULL) : NULL;
		struct stat status;

		if (real && stat(real, &status) == 0 && S_ISREG(status.st_mode) &&
		    !reason_to_hide(real) && !reason_to_protect(real) &&
		    !path_within_any(real, writable))
			list_add(writable, real);
	}
}

void share_folder(struct configuration *configuration, const struct arguments *arguments,
    struct list *read_only, struct list *writable)
{
	const char *here = resolve_path("the working folder", "."), *reason = reason_to_hide(here);
	bool asked = path_within_any(here, read_only) || path_within_any(here, writable);
	mode_t mask = umask(0);

	umask(mask);
	configuration->umask = mask;
	set_home(configuration);
	if (!asked && reason)
		die(EXIT_USAGE, "bad-mount",
		    "the working folder %s %s, so the program cannot be given it; run from a "
		    "narrower folder, or add --isolated",
		    here, reason);
	if (!asked && (reason = reason_to_protect(here)))
		die(EXIT_USAGE, "bad-mount",
		    "the program may not write in the working folder, since %s; add --ro . to "
		    "let it read there, or add --isolated",
		    reason);
	if (!asked)
		list_add(writable, here);
	share_step_files(writable);
	if (geteuid() == 0 && !option_given(arguments, "--user"))
		take_on_owner(configuration, here);
}

void share_program_folders(struct configuration *configuration, const char *program)
{
	struct list wanted = configuration->shares_caller ?
	    caller_toolchains(program, configuration->home) :
	    opt_folders(program);
	struct list given = configured_paths(configuration), added = { 0 };

	/* A folder before what is inside it, which then needs no mount of its own. */
	list_sort(&wanted);
	for (size_t i = 0; i < wanted.count; i++) {
		const char *path = wanted.items[i], *real = realpath(path, NULL);

		if (real && !in_system_tree(path) && !path_within(path, "/etc") &&
		    !path_within_any(path, &given) && !path_within_any(path, &added) &&
		    !reason_to_hide(path) && !reason_to_hide(real) &&
		    text_valid_length(path, strlen(path)) == strlen(path))
			list_add(&added, path);
	}
	list_extend(&configuration->program_folders, added.items);
}
