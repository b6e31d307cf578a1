/* export and verify. The records are recordctl's business; the signature is ssh-keygen's. */
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/action.h"
#include "lib/base/die.h"
#include "lib/base/draft.h"
#include "lib/base/encoding.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/call.h"
#include "lib/command/evidence.h"

#define NAMESPACE "xwitness"

enum { SIGNERS_LIMIT = 16 << 20 };

static void require_ssh_keygen(void)
{
	if (!path_search("ssh-keygen", path_of_caller()))
		die(EXIT_REFUSED, "missing-dependency",
		    "signatures need ssh-keygen; run: sudo apt-get install openssh-client");
	if (!getpwuid(getuid()))
		die(EXIT_REFUSED, "missing-dependency",
		    "signatures need ssh-keygen, which does not run for a uid with no name; add %d "
		    "to /etc/passwd",
		    (int)getuid());
}

/* It reads the tag manifest, and descriptor 3 if that is not -1. Its errors go to output too. */
static bool run_ssh_keygen(
    const char *bag, const char *const *arguments, int extra, struct buffer *output)
{
	struct list words = { 0 };
	int errors = memory_file("", 0);

	LIST_ADD(&words, "ssh-keygen", "-q", "-n", NAMESPACE, "-Y");
	list_extend(&words, arguments);
	struct command command = { .words = words.items };

	command_pass(&command, open_input(format("%s/" BAG_TAG_MANIFEST, bag)), STDIN_FILENO);
	command_pass(&command, errors, STDERR_FILENO);
	if (extra >= 0)
		command_pass(&command, extra, 3);
	bool succeeded = process_capture(&command, output) == 0;

	if (!succeeded && lseek(errors, 0, SEEK_SET) == 0)
		read_bounded(errors, SIZE_MAX, output);
	buffer_string(output);
	return succeeded;
}

static void sign(const char *bag, const char *key)
{
	struct buffer output = { 0 };

	if (!run_ssh_keygen(bag,
		WORDS("sign", "-f", key, "--", format("%s/" BAG_TAG_MANIFEST, bag)), -1, &output))
		die(EXIT_USAGE, "bad-file", "cannot sign with %s: %.*s", key,
		    (int)strcspn(output.data, "\r\n"), output.data);
}

int verb_export(const struct arguments *arguments, struct session *session)
{
	const char *key = option_value(arguments, "--sign", NULL);
	struct list words = { 0 }, present = { 0 };
	mode_t mask = umask(0);

	umask(mask);
	if (arguments->operands.count == 2)
		die_usage("export takes only the bag's folder; name the session with --session");
	options_expect(arguments, 1, 1);
	const char *given = arguments->operands.items[0], *bag = realpath(given, NULL);

	if (text_equal(bag, realpath(".", NULL)))
		die_usage(
		    "a bag takes the place of its folder, which cannot be the working directory");
	bag = bag ? bag : path_absolute(given);
	if (list_folder(AT_FDCWD, bag, &present) ? present.count > 0 : errno != ENOENT)
		die(EXIT_USAGE, "bad-file", "%s is in the way; name a folder that is new or empty",
		    given);
	if (key)
		require_ssh_keygen();
	session_look(session);
	char *draft = format("%s/.xwitness-bag-XXXXXX", path_parent(bag));

	if (!path_make(path_parent(bag), 0777) || !mkdtemp(draft))
		die_system("cannot write beside %s", given);
	draft_guard(draft);
	LIST_ADD(&words, path_installed(LIBEXEC_FOLDER "/record-export"));
	list_add_if(&words, key, "--signed");
	list_add_if(&words, option_given(arguments, "--no-pixels"), "--no-pixels");
	LIST_ADD(&words, "--", session->path, draft);
	cJSON *result = run_first((struct command){ .words = words.items }, true);

	if (key)
		sign(draft, key);
	/* The session may be discarded next, so this must not be left in the page cache alone. */
	if (chmod(draft, 0777 & ~mask) < 0 || syncfs(open_folder(AT_FDCWD, draft)) < 0 ||
	    rename(draft, bag) < 0)
		die_system("cannot put the bag at %s", given);
	json_set_string(result, "bag", realpath(bag, NULL));
	json_print(result);
	return EXIT_DONE;
}

static noreturn void refuse_signature(cJSON *verdict, const char *problem)
{
	cJSON *listed = json_append(json_get(verdict, "problems"), json_object());

	json_set_string(listed, "file", BAG_SIGNATURE);
	json_set_string(listed, "problem", problem);
	json_set_bool(verdict, "verified", false);
	json_merge(verdict,
	    json_error("verification-failed", format(BAG_SIGNATURE ": %s", problem)), NULL);
	json_die(EXIT_REFUSED, verdict);
}

/* ssh-keygen compares bytes, so a comment in Latin-1 does no harm; a NUL hides every key. */
static void refuse_wide_encoding(struct buffer text, const char *path)
{
	if (strlen(text.data) < text.length)
		encoding_require_utf8(text, "bad-file", path);
}

static int clean_signers(const char *path)
{
	struct buffer text = read_input(path, SIGNERS_LIMIT, "the list of signers");

	text_from_saved_file(&text);
	refuse_wide_encoding(text, path);
	if (text_starts_with(buffer_string(&text), "ssh-") &&
	    text_starts_with(text.data + strcspn(text.data, " "), " AAAA"))
		die(EXIT_USAGE, "bad-file",
		    "%s is a bare key; in a list of signers, a name comes before each", path);
	for (char *at = text.data; (at = strchr(at, '\r'));)
		*at = '\n';
	return memory_file(text.data, text.length);
}

/* NULL if the list has nobody who may sign this. */
static const char *find_signer(const char *bag, const char *signature, int signers)
{
	struct buffer found = { 0 };

	if (!run_ssh_keygen(
		bag, WORDS("find-principals", "-s", signature, "-f", "/dev/fd/3"), signers, &found))
		return NULL;
	for (char *rest = found.data, *name; (name = strsep(&rest, "\n,"));)
		if (*name &&
		    run_ssh_keygen(bag,
			WORDS("verify", "-s", signature, "-f", "/dev/fd/3", "-I", name), signers,
			&(struct buffer){ 0 }))
			return name;
	return NULL;
}

static void check_signature(cJSON *verdict, const char *path, const char *signers)
{
	const char *signature = format("%s/" BAG_SIGNATURE, path), *signer = NULL;
	cJSON *bag = json_get(verdict, "bag");

	if (!json_true(bag, "signed"))
		refuse_signature(
		    verdict, "the bag is not signed, and --allowed-signers asks for a signature");
	require_ssh_keygen();
	if (!run_ssh_keygen(
		path, WORDS("check-novalidate", "-s", signature), -1, &(struct buffer){ 0 }))
		refuse_signature(verdict, "it is not a signature of this bag");
	if (signers && !(signer = find_signer(path, signature, clean_signers(signers))))
		refuse_signature(verdict, format("its key is not one that %s allows", signers));
	json_set_string(bag, "signer", signer);
}

const char *chosen_record(const struct arguments *arguments, const struct session *session)
{
	if (arguments->operands.count && option_given(arguments, "--session"))
		die_usage("give either --session or a RECORD, and not both");
	return arguments->operands.count ? evidence_locate(arguments->operands.items[0]) :
					   session->path;
}

/* Verifying changes no record, so a generation whose keeper vanished is left open. */
int verb_verify(const struct arguments *arguments, struct session *session)
{
	const char *signers = option_value(arguments, "--allowed-signers", NULL);
	const char *path = chosen_record(arguments, session);

	if (!arguments->operands.count && (session->folder = open_folder(AT_FDCWD, path)) >= 0)
		session_prune_if_due(session);
	struct called called = call("recordctl", WORDS("verify", "--", path), NULL, false);

	if (!called.ok)
		json_die(called.status, called.said);
	if (signers || json_true(json_get(called.said, "bag"), "signed"))
		check_signature(called.said, path, signers);
	json_print(called.said);
	return EXIT_DONE;
}
