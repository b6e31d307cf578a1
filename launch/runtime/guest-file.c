/* guest-file: copy a file into or out of the guest's runtime folder, and give its digest. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/recorder.h"
#include "lib/session/runtime.h"
#include "lib/session/trees.h"

enum { COPY_MS = 600000, TERMINAL_LIMIT = 16 << 20 };

static const struct syntax syntax = {
	"guest-file --runtime-fd N [--timeout S] put NAME < FILE | --output-fd N get NAME",
	"runtime-fd= output-fd= timeout=", .command_at = 0
};

/* Up to most bytes: the guest may go on writing for ever. */
static void copy(int from, int to, int64_t most, cJSON *result)
{
	static char block[1 << 16];
	struct sha256 *hash = sha256_begin();
	struct buffer shown = { 0 };
	int64_t total = 0;
	bool terminal = isatty(to);

	if (terminal && most > TERMINAL_LIMIT)
		die(EXIT_USAGE, "too-large",
		    "the file is too large for a terminal; redirect the output");
	for (ssize_t length; total < most; total += length) {
		size_t wanted =
		    most - total < (int64_t)sizeof(block) ? (size_t)(most - total) : sizeof(block);

		if ((length = TEMP_FAILURE_RETRY(read(from, block, wanted))) == 0)
			break;
		if (length < 0 || (!terminal && !write_all(to, block, (size_t)length)))
			die_system("cannot copy the file");
		if (terminal)
			buffer_append(&shown, block, (size_t)length);
		sha256_add(hash, block, (size_t)length);
	}
	buffer_string(&shown);
	shown = text_for_terminal(shown);
	if (!write_all(to, shown.data, shown.length))
		die_system("cannot print the file");
	json_set_integer(result, "bytes", total);
	json_set_string(result, "sha256", digest_finish(hash).text);
}

static void get(int runtime, const char *name, int output, cJSON *result)
{
	int file = runtime_open_regular(runtime, name);
	struct stat status;

	if (file < 0 || fstat(file, &status) < 0)
		die(EXIT_REFUSED, "no-file", "%s", runtime_absence(runtime, name, errno));
	copy(file, output, status.st_size, result);
}

/* Makes what is missing of it. */
static int open_parent(int runtime, const char *name)
{
	const char *parent = path_parent(name);
	int folder = runtime_open(runtime, parent, O_RDONLY | O_DIRECTORY);

	if (folder < 0 && errno == ENOENT && !text_equal(parent, ".") &&
	    mkdirat(open_parent(runtime, parent), path_name(parent), 0755) == 0)
		folder = runtime_open(runtime, parent, O_RDONLY | O_DIRECTORY);
	if (folder < 0)
		die(EXIT_REFUSED, "no-file", "the guest's folder %s %s", parent,
		    runtime_problem(errno));
	return folder;
}

static struct {
	int folder;
	char *name;
} draft;

static void remove_draft(void)
{
	if (draft.name)
		unlinkat(draft.folder, draft.name, 0);
}

static void abandon(int signal_number)
{
	remove_draft();
	signal(signal_number, SIG_DFL);
	raise(signal_number);
}

/* The guest's own file of that name stays beside the new one, until the next is put there. */
static void keep_replaced(const char *name, cJSON *result)
{
	const char *kept = format(".%.200s.replaced", path_name(name));
	int old = runtime_open_regular(draft.folder, path_name(name));
	struct digest digest = { "" };

	if (old < 0)
		return;
	digest_descriptor(old, &digest, &(int64_t){ 0 });
	if (text_equal(digest.text, json_string(result, "sha256")))
		return;
	if (renameat(draft.folder, path_name(name), draft.folder, kept) < 0)
		die_system("cannot keep the guest's own %s", name);
	json_set_string(result, "replaced",
	    strchr(name, '/') ? format("%s/%s", path_parent(name), kept) : kept);
}

/* Under another name first. The rename then replaces a link, and never writes through it. */
static void put(int runtime, const char *name, cJSON *result)
{
	struct stat status;
	uint64_t random;

	if (recorder_intent(json_object()))
		recorder_go();
	draft.folder = open_parent(runtime, name);
	if (fstat(STDIN_FILENO, &status) < 0 || getrandom(&random, sizeof(random), 0) < 0)
		die_system("cannot read the file");
	draft.name = format(".put-%016llx", (unsigned long long)random);
	atexit(remove_draft);
	signal(SIGTERM, abandon);
	signal(SIGINT, abandon);
	int file = create_file(draft.folder, draft.name,
	    S_ISREG(status.st_mode) && status.st_mode & S_IXUSR ? 0755 : 0644);

	if (file < 0)
		die_system("cannot write in the guest's folder");
	copy(STDIN_FILENO, file, INT64_MAX, result);
	if (fdatasync(file) < 0 || close(file) < 0)
		die_system("cannot write the file");
	keep_replaced(name, result);
	if (renameat(draft.folder, draft.name, draft.folder, path_name(name)) < 0)
		die(EXIT_REFUSED, "no-file", "cannot replace the guest's %s: %s", name,
		    strerror(errno));
	draft.name = NULL;
	json_set_string(result, "guest_path", format(GUEST_RUNTIME "/%s", name));
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *timeout = option_value(&arguments, "--timeout", NULL);
	int64_t limit = timeout ? require_seconds("--timeout", timeout) : COPY_MS;
	cJSON *result = json_object();

	options_expect(&arguments, 2, 2);
	const char *verb = arguments.operands.items[0],
		   *name = runtime_name(arguments.operands.items[1]);

	if (!text_is_among(verb, WORDS("put", "get")))
		options_refuse_verb(verb, WORDS("put", "get"), syntax.usage);
	json_set_string(result, "name", name);
	recorder_request(verb, result, limit);
	signal(SIGPIPE, SIG_IGN);
	int runtime = runtime_enter(&arguments, text_equal(verb, "put"));

	recorder_await_turn();

	if (text_equal(verb, "put"))
		put(runtime, name, result);
	else
		get(runtime, name, option_descriptor(&arguments, "--output-fd", true), result);
	json_print(result);
	return EXIT_DONE;
}
