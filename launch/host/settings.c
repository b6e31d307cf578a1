#include "launch/host/settings.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launch/host/memo.h"
#include "launch/host/packages.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/credentials.h"
#include "lib/session/trees.h"

enum { FILE_LIMIT = 16 << 20, ETC_DEPTH = 16, VAR_DEPTH = 2, LINK_DEPTH = 3 };

static const char *const places[] = { "/etc", "/var/lib", "/var/cache", NULL };

/* What desktop programs and runtimes share, which no package owns or an administrative one does. */
static const char *const always[] = { "/etc/alternatives", "/etc/fonts", "/etc/X11", "/etc/xdg",
	"/etc/localtime", "/etc/timezone", "/etc/*-release", "/etc/debian_version",
	"/etc/mime.types", "/etc/mailcap", "/etc/papersize", "/etc/paperspecs", "/etc/protocols",
	"/etc/services", "/etc/shells", "/etc/inputrc", "/etc/manpath.config", "/etc/terminfo",
	"/etc/ld.so.conf*", "/etc/ssl", "/etc/pki", "/etc/ca-certificates", "/etc/crypto-policies",
	"/etc/gnutls", "/etc/java*", "/etc/.java", "/etc/python*", "/etc/php", "/etc/texmf",
	"/etc/gtk-*", "/etc/dconf", "/etc/OpenCL", "/etc/chromium.d", "/var/lib/texmf",
	"/var/lib/aspell", "/var/lib/ispell", "/var/lib/dictionaries-common",
	"/var/lib/ghostscript", "/var/lib/gems", "/var/cache/fontconfig", NULL };

/* The host's identity and accounts, and the folders into which any package drops files for others.
 */
static const char *const never[] = { "/etc/passwd*", "/etc/group*", "/etc/*shadow*", "/etc/host*",
	"/etc/machine-*", "/etc/nsswitch.conf", "/etc/resolv*", "/etc/environment*",
	"/etc/profile*", "/etc/default", "/etc/skel", "/etc/security", "/etc/selinux", "/etc/pam.*",
	"/etc/sudo*", "/etc/ssh", "/etc/ldap", "/etc/krb5*", "/etc/apt", "/etc/dpkg",
	"/etc/ucf.conf", "/etc/pip.conf", "/etc/npmrc", "/etc/wgetrc", "/etc/gitconfig",
	"/etc/cron*", "/etc/init*.d", "/etc/systemd", "/etc/dbus-1", "/etc/udev", "/etc/polkit-1",
	"/etc/apparmor*", "/etc/log*", "/etc/modprobe.d", "/etc/sysctl*", "/etc/apache2",
	"/etc/lighttpd", "/etc/nginx", "/etc/bash_completion*", "/etc/ld.so.cache",
	"/etc/php/*/fpm", "/etc/php/*/apache2", "/var/lib/ucf", "/var/lib/dbus",
	"/var/cache/ldconfig", NULL };

/* Of these, only the certificates and the library's own settings are everyone's. */
static const char *const certificate_stores[] = { "/etc/ssl/*", "/etc/pki/*", "/etc/pki/tls/*",
	NULL };
static const char *const certificates[] = { "/etc/ssl/certs", "/etc/ssl/cert.pem",
	"/etc/ssl/openssl.cnf", "/etc/pki/ca-trust", "/etc/pki/java", "/etc/pki/tls",
	"/etc/pki/tls/certs", "/etc/pki/tls/cert.pem", "/etc/pki/tls/openssl.cnf", NULL };

struct survey {
	struct packages packages;
	const char *records;
	struct list shown, withheld;
	struct list linked;  /* where links that have been seen lead */
	struct list aliases; /* entries that are links, and have no owner */
};

static bool matches(const char *path, const char *const *patterns)
{
	while (*patterns && fnmatch(*patterns, path, FNM_PATHNAME) != 0)
		patterns++;
	return *patterns != NULL;
}

static bool is_barred(const struct survey *survey, const char *path)
{
	return matches(path, never) ||
	    (matches(path, certificate_stores) && !matches(path, certificates)) ||
	    path_within(path, survey->records) || path_within(survey->records, path) ||
	    text_valid_length(path, strlen(path)) != strlen(path);
}

static bool holds_credential(const struct packages *packages, const char *path)
{
	struct buffer text = { 0 };
	bool suspect = !read_file(AT_FDCWD, path, FILE_LIMIT, &text) ||
	    (!packages_has_original(packages, path, text) &&
		(name_suggests_credential(path_name(path)) || text_suggests_credential(text)));

	free(text.data);
	return suspect;
}

static void note_link(struct survey *survey, const char *path)
{
	char target[PATH_MAX] = "";
	const char *real;

	if (readlink(path, target, sizeof(target) - 1) > 0 &&
	    (strstr(target, "/etc/") || strstr(target, "/var/")) && (real = realpath(path, NULL)))
		list_add(&survey->linked, real);
}

/* Calls visit for each entry, and tells whether all of those calls were true. */
static bool each_entry(struct survey *survey, const char *folder, int depth,
    bool (*visit)(struct survey *, const char *path, unsigned char type, int depth))
{
	/* With the slash it is the folder itself, even behind a link. */
	memo_note(format("%s/", folder));
	DIR *entries = opendir(folder);
	bool all = entries != NULL;

	for (const struct dirent *entry; entries && (entry = readdir(entries));)
		if (!text_is_among(entry->d_name, WORDS(".", "..")))
			all &= visit(
			    survey, format("%s/%s", folder, entry->d_name), entry->d_type, depth);
	if (entries)
		closedir(entries);
	return all;
}

/*
 * Adds path to what is shown, if all of it can be; otherwise the parts of it that can. Masking the
 * others would not do, since a mask falls off when the host replaces the file.
 */
static bool show(struct survey *survey, const char *path, unsigned char type, int depth)
{
	struct stat status = { .st_mode = S_IFLNK };
	size_t before = survey->shown.count;

	if (type != DT_LNK)
		memo_note(path);
	if (type != DT_LNK && (is_barred(survey, path) || lstat(path, &status) < 0))
		return false;
	if (S_ISLNK(status.st_mode)) {
		note_link(survey, path);
	} else if (S_ISDIR(status.st_mode) && (status.st_mode & 05) == 05) {
		if (depth > 0 && !each_entry(survey, path, depth - 1, show))
			return false;
		survey->shown.count = before;
	} else if (!S_ISREG(status.st_mode) || !(status.st_mode & S_IROTH) ||
	    (path_within(path, "/etc") && holds_credential(&survey->packages, path))) {
		list_add(&survey->withheld, path);
		return false;
	}
	list_add(&survey->shown, path);
	return true;
}

static void show_whole(struct survey *survey, const char *path)
{
	show(survey, path, DT_UNKNOWN, path_within(path, "/etc") ? ETC_DEPTH : VAR_DEPTH);
}

static bool seek_links(struct survey *survey, const char *path, unsigned char type, int depth)
{
	if (type == DT_LNK)
		note_link(survey, path);
	return type == DT_DIR && depth > 0 && each_entry(survey, path, depth - 1, seek_links);
}

/* All of /usr would take seconds to search for links, so only a folder of the same name is. */
static bool consider(struct survey *survey, const char *entry, unsigned char type, int depth)
{
	if (is_barred(survey, entry))
		return false;
	enum owner owner =
	    matches(entry, always) ? OWNED_BY_PROGRAM : packages_owner(&survey->packages, entry);

	if (owner == OWNED_BY_PROGRAM)
		show_whole(survey, entry);
	else if (owner == OWNED_BY_NONE && type == DT_LNK)
		list_add(&survey->aliases, entry);
	for (const char *const *tree =
		 WORDS("/usr/lib", "/usr/share", "/usr/local/lib", "/usr/local/share");
	     *tree && owner == OWNED_BY_NONE && type != DT_LNK; tree++)
		each_entry(survey, format("%s/%s", *tree, path_name(entry)), depth, seek_links);
	return true;
}

/* Whether a link is reason enough to show that path. */
static bool may_follow(const struct survey *survey, const char *path)
{
	if (path_within_any(path, &survey->shown) || path_within_any(path, &survey->withheld))
		return false;
	for (; !text_equal(path, "/") && !is_barred(survey, path); path = path_parent(path))
		if (text_is_among(path_parent(path), places))
			return !matches(path, always) &&
			    packages_owner(&survey->packages, path) == OWNED_BY_NONE;
	return false;
}

bool host_settings_may_meet(const char *records)
{
	for (const char *const *place = places; *place; place++)
		if (path_within(records, *place) || path_within(*place, records))
			return true;
	return false;
}

cJSON *host_settings(const char *records)
{
	struct survey survey = { .packages = packages_read(), .records = records };
	cJSON *settings = json_object();

	for (const char *const *place = places; *place; place++)
		each_entry(&survey, *place, LINK_DEPTH, consider);
	/* A folder before what is inside it. */
	list_sort(&survey.linked);
	for (size_t i = 0; i < survey.linked.count; i++)
		if (may_follow(&survey, survey.linked.items[i]))
			show_whole(&survey, survey.linked.items[i]);
	for (size_t i = 0; i < survey.aliases.count; i++) {
		const char *alias = survey.aliases.items[i], *real = realpath(alias, NULL);

		if (real && (in_system_tree(real) || path_within_any(real, &survey.shown)))
			list_add(&survey.shown, alias);
	}
	list_sort(&survey.shown);
	list_sort(&survey.withheld);
	json_set_strings(settings, "shown", &survey.shown);
	json_set_strings(settings, "withheld", &survey.withheld);
	return settings;
}
