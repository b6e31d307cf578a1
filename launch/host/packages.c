#include "launch/host/packages.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "launch/host/memo.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

#define DATABASE "/var/lib/dpkg"
/* ucf manages the files of settings that dpkg does not. */
#define UCF_DIGESTS "/var/lib/ucf/hashfile"

enum { DATABASE_LIMIT = 256 << 20, MD5_DIGITS = 2 * MD5_SIZE };

struct package {
	const char *name, *source, *section, *architecture, *depends;
	struct list settings; /* lines of "PATH MD5" */
	struct buffer files;  /* a path a line, once it has been needed */
};

static char *read_text(const char *path)
{
	struct buffer text = { 0 };

	/* dpkg rewrites its status whenever it changes a list. */
	memo_note(path);
	read_file(AT_FDCWD, path, DATABASE_LIMIT, &text);
	return buffer_string(&text);
}

static void take_field(const char *line, const char *label, const char **field)
{
	if (*line == *label && text_starts_with(line, label))
		*field = line + strlen(label);
}

static void take_line(struct packages *packages, char *line)
{
	if (text_starts_with(line, "Package: ")) {
		const char *name = line + strlen("Package: ");

		packages->items =
		    reallocate(packages->items, packages->count + 1, sizeof(*packages->items));
		packages->items[packages->count++] = (struct package){ .name = name,
			.source = name,
			.section = "",
			.architecture = "",
			.depends = "" };
	}
	if (!packages->count)
		return;
	struct package *package = &packages->items[packages->count - 1];

	if (text_starts_with(line, " /etc/")) {
		list_add(&package->settings, line + 1);
		list_add(&packages->originals, line + 1);
	}
	take_field(line, "Section: ", &package->section);
	take_field(line, "Architecture: ", &package->architecture);
	take_field(line, "Depends: ", &package->depends);
	/* A version may follow the name. */
	if (text_starts_with(line, "Source: "))
		package->source = strtok(line + strlen("Source:"), " ");
}

struct packages packages_read(void)
{
	struct packages packages = { 0 };
	struct list lines = text_lines(read_text(DATABASE "/status"));

	for (size_t i = 0; i < lines.count; i++)
		take_line(&packages, (char *)lines.items[i]);
	lines = text_lines(read_text(UCF_DIGESTS));
	for (size_t i = 0; i < lines.count; i++)
		if (strchr(lines.items[i], '/'))
			list_add(&packages.originals,
			    format("%s %.*s", strchr(lines.items[i], '/'), MD5_DIGITS,
				lines.items[i]));
	list_sort(&packages.originals);
	return packages;
}

static const char *files_of(struct package *package)
{
	if (!package->files.data &&
	    !read_file(AT_FDCWD, format(DATABASE "/info/%s.list", package->name), DATABASE_LIMIT,
		&package->files))
		read_file(AT_FDCWD,
		    format(DATABASE "/info/%s:%s.list", package->name, package->architecture),
		    DATABASE_LIMIT, &package->files);
	return buffer_string(&package->files);
}

static bool holds_any(const char *text, const char *const *parts)
{
	while (*parts && !strstr(text, *parts))
		parts++;
	return *parts != NULL;
}

/* A program's settings are often in a data package, which depends on nothing. */
static bool is_for_desktop(const struct packages *packages, const struct package *package)
{
	for (size_t i = 0; i < packages->count; i++)
		if (text_equal(packages->items[i].source, package->source) &&
		    holds_any(packages->items[i].depends,
			WORDS("libx11-6", "libgtk", "libqt5gui", "libqt6gui", "libwxgtk")))
			return true;
	return false;
}

static bool is_service(const struct packages *packages, struct package *package)
{
	if (text_is_among(path_name(package->section),
		WORDS("admin", "comm", "database", "httpd", "kernel", "mail", "net", "news",
		    "vcs")) &&
	    !is_for_desktop(packages, package))
		return true;
	return holds_any(files_of(package), WORDS("\n/etc/init.d/", "/systemd/system/"));
}

/*
 * Reading every package's list would take longer than a start. So a folder that has no file of
 * settings is sought only in the packages that are named after it, as php-common is after php.
 */
static bool owns(struct package *package, const char *entry, const char *name, size_t stem)
{
	for (size_t i = 0, length = package->settings.count ? strlen(entry) : 0;
	     i < package->settings.count; i++)
		if (strncmp(package->settings.items[i], entry, length) == 0 &&
		    strchr("/ ", package->settings.items[i][length]))
			return true;
	const char *own = package->name;

	if (!strncmp(own, "lib", 3) && strncmp(name, "lib", 3) != 0)
		own += 3;
	return stem && tolower((unsigned char)*name) == *own && strncasecmp(own, name, stem) == 0 &&
	    !isalpha((unsigned char)own[stem]) &&
	    strstr(files_of(package), format("\n%s\n", entry));
}

enum owner packages_owner(const struct packages *packages, const char *entry)
{
	const char *name = path_name(entry);
	enum owner owner = OWNED_BY_NONE;
	size_t stem = 0;

	while (isalpha((unsigned char)name[stem]))
		stem++;
	for (size_t i = 0; i < packages->count && owner != OWNED_BY_SERVICE; i++)
		if (owns(&packages->items[i], entry, name, stem))
			owner = is_service(packages, &packages->items[i]) ? OWNED_BY_SERVICE :
									    OWNED_BY_PROGRAM;
	/* A service's state is often made by its scripts, and is in no list. */
	if (owner == OWNED_BY_NONE && !path_within(entry, "/etc") &&
	    packages_owner(packages, format("/etc/%s", name)) == OWNED_BY_SERVICE)
		return OWNED_BY_SERVICE;
	return owner;
}

bool packages_has_original(const struct packages *packages, const char *path, struct buffer text)
{
	struct buffer line = { 0 };
	uint8_t sum[MD5_SIZE];

	md5_sum(text.data, text.length, sum);
	buffer_append_string(&line, format("%s ", path));
	for (size_t i = 0; i < sizeof(sum); i++)
		buffer_append_string(&line, format("%02x", sum[i]));
	return list_sorted_contains(&packages->originals, line.data);
}
