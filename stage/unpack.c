/*
 * Taking one member out of a pinned archive. tar runs in a sandbox, reading and writing only the
 * descriptors that we give it, so no name in an archive ever reaches a file system.
 */
#include "stage/stage.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/process.h"
#include "lib/base/text.h"

enum { MEMBER_LIMIT = 2000 << 20, QUIET_LIMIT_MS = 600000, PROGRESS_MS = 250 };

/* Open archives, by the input's name, followed by the members that led to a nested one. */
static cJSON *archives;

static const struct {
	const char *magic, *program, *package;
} compressors[] = {
	{ "\x1f\x8b", "gzip", "gzip" },
	{ "BZh", "bzip2", "bzip2" },
	{ "\3757zXZ", "xz", "xz-utils" },
	{ "\x28\xb5\x2f\xfd", "zstd", "zstd" },
};

static void keep(const char *key, int descriptor)
{
	if (!archives)
		archives = json_object();
	json_set_integer(archives, key, descriptor);
}

void stage_keep_archive(const cJSON *file, int descriptor)
{
	keep(json_string(file, "name"), descriptor);
}

static const char *find_program(const char *name, const char *package)
{
	const char *found = path_search(name, path_of_caller()),
		   *real = found ? realpath(found, NULL) : NULL;

	if (!real)
		die(EXIT_SYSTEM, "missing-dependency",
		    "%s is not installed; run: sudo apt-get install %s", name, package);
	return real;
}

static struct list tar_command(
    int archive, const char *member, const struct destination *destination)
{
	struct list words = { 0 };
	char start[8] = "";

	if (pread(archive, start, sizeof(start) - 1, 0) < 0 || lseek(archive, 0, SEEK_SET) < 0)
		die_system("cannot read the archive that holds %s", member);
	list_extend(&words, destination->confinement);
	/* Not anchored, because some archives put ./ before every name. The pin decides. */
	LIST_ADD(&words, find_program("tar", "tar"), "--extract", "--to-stdout", "--file=-",
	    "--no-wildcards", "--no-anchored", "--occurrence=1");
	for (size_t i = 0; i < LENGTH(compressors); i++)
		if (text_starts_with(start, compressors[i].magic))
			LIST_ADD(&words, "--use-compress-program",
			    find_program(compressors[i].program, compressors[i].package));
	LIST_ADD(&words, "--", member);
	return words;
}

/* tar shares our offset in the archive, which is how far it has got. */
static int collect(int output, int archive, const char *member)
{
	static char block[1 << 16];
	const char *label = format("unpacking %s", path_name(member));
	int collected = memory_file("", 0);
	int64_t total = 0, heard = clock_now(), shown = 0;

	for (ssize_t length = 1; length > 0;) {
		if (clock_now() - shown >= PROGRESS_MS) {
			stage_show_progress(label, archive);
			shown = clock_now();
		}
		if (clock_now() - heard > QUIET_LIMIT_MS)
			die(EXIT_REFUSED, "timeout", "%s was not found in ten minutes", member);
		if (!readable_by(output, shown + PROGRESS_MS))
			continue;
		if ((length = read(output, block, sizeof(block))) < 0 ||
		    !write_all(collected, block, (size_t)length))
			die_system("cannot unpack %s", member);
		if ((total += length) > MEMBER_LIMIT)
			die(EXIT_USAGE, "too-large", "%s is larger than the limit of %d MiB",
			    member, MEMBER_LIMIT >> 20);
		heard = clock_now();
	}
	stage_show_progress(NULL, -1);
	return collected;
}

/* Returns a file in memory. */
static int extract(int archive, const char *member, const struct destination *destination)
{
	struct command command = { .words = tar_command(archive, member, destination).items };
	int output[2], complaints = memory_file("", 0);
	char complaint[400] = "";

	make_pipe(output);
	command_pass(&command, archive, STDIN_FILENO);
	command_pass(&command, output[1], STDOUT_FILENO);
	command_pass(&command, complaints, STDERR_FILENO);
	struct child tar = process_start(&command);

	close(output[1]);
	int collected = collect(output[0], archive, member);

	close(output[0]);
	if (process_wait(tar) != 0 && pread(complaints, complaint, sizeof(complaint) - 1, 0) >= 0)
		die(EXIT_REFUSED, "bad-archive", "cannot unpack %s: %.*s", member,
		    (int)strcspn(complaint, "\n"), complaint);
	close(complaints);
	return collected;
}

/* A nested archive is kept, since the outer one may take a minute to get through. */
static int extract_path(
    const cJSON *file, const struct destination *destination, const char **shown)
{
	struct list members = json_strings(json_get(file, "member"));
	const char *key = json_string(file, "from");
	int current = key ? (int)json_integer(archives, key, -1) : -1;

	if (current < 0 || !members.count)
		die_usage("%s needs a \"member\", and \"from\" must name a pinned file before it",
		    json_string(file, "name"));
	if (!*destination->confinement)
		die_usage("unpacking %s needs a sandbox command after the manifest",
		    json_string(file, "name"));
	for (size_t i = 0; i < members.count; i++) {
		key = format("%s: %s", key, members.items[i]);
		if (!json_get(archives, key))
			keep(key, extract(current, members.items[i], destination));
		current = (int)json_integer(archives, key, -1);
	}
	*shown = key;
	return current;
}

/* Another session may be doing the same; both write the same bytes, and the rename is atomic. */
static void store(int member, const char *name, const char *path)
{
	char *temporary = format("%s.XXXXXX", path);
	int64_t size;

	if (mkdir(path_parent(path), 0700) < 0 && errno != EEXIST)
		die_system("cannot make %s", path_parent(path));
	int copy = mkostemp(temporary, O_CLOEXEC);

	if (copy < 0 || lseek(member, 0, SEEK_SET) < 0)
		die_system("cannot write in %s", path_parent(path));
	stage_transfer(name, member, copy, &size);
	if (fchmod(copy, 0400) < 0 || fdatasync(copy) < 0 || close(copy) < 0 ||
	    rename(temporary, path) < 0)
		die_system("cannot write %s", path);
}

char *stage_unpack(cJSON *file, const struct destination *destination)
{
	const char *name = json_string(file, "name"), *pin = json_string(file, "pin"), *shown;
	int64_t size;

	if (!destination->base || !pin || strlen(pin) != DIGEST_DIGITS || !text_is_file_name(pin))
		die_usage("%s is in an archive, so it needs a \"pin\", and --base", name);
	char *path = format("%s/%s", destination->base, pin);

	for (char *digit = path + strlen(destination->base); *digit; digit++)
		*digit = (char)tolower((unsigned char)*digit);
	json_set_bool(file, "unpacked_now", access(path, F_OK) < 0);
	if (!json_true(file, "unpacked_now"))
		return path;
	int member = extract_path(file, destination, &shown);

	if (lseek(member, 0, SEEK_SET) < 0)
		die_system("cannot read %s", name);
	struct digest digest = stage_transfer(name, member, -1, &size);

	if (!stage_matches_pin(file, digest))
		stage_mismatch(file, shown, digest.text, "its pin is", pin);
	store(member, name, path);
	return path;
}
