#include "launch/probe/census.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <linux/nsfs.h>

#include "launch/proc.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

enum { YOUNG_SECONDS = 2, WORDS_LIMIT = 4096, STAT_PARENT = 2, STAT_STARTED = 20 };

struct candidate {
	pid_t pid, parent;
	bool young, member;
};

static bool is_same_file(const struct stat *left, const struct stat *right)
{
	return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

static bool is_below(pid_t pid, const struct stat *users)
{
	int namespace = open(format("/proc/%d/ns/user", pid), O_RDONLY | O_CLOEXEC);
	struct stat status;
	bool found = false;

	for (int parent; namespace >= 0; namespace = parent) {
		found = fstat(namespace, &status) == 0 && is_same_file(&status, users);
		parent = found ? -1 : ioctl(namespace, NS_GET_PARENT);
		close(namespace);
	}
	return found;
}

/* Only the kernel's own numbers are looked at: they follow the last bracket. */
static bool read_candidate(const char *name, struct candidate *candidate)
{
	struct buffer text = { 0 };
	struct timespec now;

	candidate->pid = (pid_t)strtol(name, NULL, 10);
	if (candidate->pid <= 0 ||
	    !read_file(AT_FDCWD, format("/proc/%s/stat", name), 4096, &text) ||
	    !strrchr(text.data, ')'))
		return false;
	const char *rest = strrchr(text.data, ')');

	clock_gettime(CLOCK_BOOTTIME, &now);
	candidate->parent = (pid_t)strtol(proc_field(rest, STAT_PARENT), NULL, 10);
	candidate->young =
	    now.tv_sec - strtoll(proc_field(rest, STAT_STARTED), NULL, 10) / sysconf(_SC_CLK_TCK) <=
	    YOUNG_SECONDS;
	return true;
}

/* By the file itself, since a process chooses its own name. */
static const char *identify(pid_t pid, const cJSON *record)
{
	const cJSON *execution = json_get(json_get(record, "provenance"), "execution");
	struct stat running, known;

	if (stat(format("/proc/%d/exe", pid), &running) < 0)
		return NULL;
	for (const char *const *list = WORDS("files", "on_demand"); *list; list++)
		json_each (file, json_get(execution, *list))
			if (text_is_among(json_string(file, "role"), WORDS("tool", "system")) &&
			    stat(json_string(file, "path"), &known) == 0 &&
			    is_same_file(&running, &known))
				return json_string(file, "name");
	return NULL;
}

static void read_descriptors(struct member *member)
{
	pid_t pid = member->view.pid;
	struct list numbers = { 0 };

	member->descriptors_known = list_folder(AT_FDCWD, format("/proc/%d/fd", pid), &numbers);
	member->descriptors = allocate(numbers.count, sizeof(*member->descriptors));
	for (size_t i = 0; i < numbers.count; i++) {
		struct descriptor descriptor = { numbers.items[i],
			proc_link(pid, format("fd/%s", numbers.items[i])), { 0 } };

		/* The link again, in case the number was used anew meanwhile. */
		if (descriptor.target &&
		    read_file(AT_FDCWD, format("/proc/%d/fdinfo/%s", pid, descriptor.number),
			1 << 20, &descriptor.information) &&
		    text_equal(
			descriptor.target, proc_link(pid, format("fd/%s", descriptor.number))))
			member->descriptors[member->descriptor_count++] = descriptor;
	}
}

static void enrol(struct census *census, const struct candidate *candidate, const cJSON *record)
{
	struct member member = { .parent = candidate->parent,
		.young = candidate->young,
		.program = identify(candidate->pid, record),
		.path = proc_link(candidate->pid, "exe") };

	member.view.pid = candidate->pid;
	read_descriptors(&member);
	read_file(AT_FDCWD, format("/proc/%d/cmdline", candidate->pid), WORDS_LIMIT, &member.words);
	if (!view_take(candidate->pid, &member.view))
		return;
	census->members = reallocate(census->members, census->count + 1, sizeof(member));
	census->members[census->count++] = member;
}

static bool is_related(
    const struct candidate *one, const struct candidate *member, const cJSON *record)
{
	return one->parent == member->pid ||
	    (member->parent == one->pid && text_equal(identify(one->pid, record), "recordctl"));
}

struct census census_take(const cJSON *record)
{
	struct census census = { 0 };
	struct list names = { 0 };
	struct stat users;
	size_t count = 0;

	if (!list_folder(AT_FDCWD, "/proc", &names) ||
	    stat(format("/proc/%d/ns/user", (int)json_integer(record, "namespace_pid", 0)),
		&users) < 0)
		die(EXIT_REFUSED, "not-running",
		    "the session has ended, or its processes cannot be seen");
	struct candidate *all = allocate(names.count, sizeof(*all));

	for (size_t i = 0; i < names.count; i++) {
		if (!read_candidate(names.items[i], &all[count]))
			continue;
		all[count].member = all[count].pid == json_integer(record, "supervisor_pid", 0) ||
		    is_below(all[count].pid, &users);
		count++;
	}
	for (bool grown = true; grown;) {
		grown = false;
		for (size_t i = 0; i < count; i++)
			for (size_t j = 0; j < count && !all[i].member; j++)
				grown |= all[i].member =
				    all[j].member && is_related(&all[i], &all[j], record);
	}
	for (size_t i = 0; i < count; i++)
		if (all[i].member && all[i].pid != getpid())
			enrol(&census, &all[i], record);
	return census;
}

const struct member *census_find(const struct census *census, pid_t pid)
{
	for (size_t i = 0; i < census->count; i++)
		if (census->members[i].view.pid == pid)
			return &census->members[i];
	return NULL;
}
