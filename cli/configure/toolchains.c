#include "cli/configure/toolchains.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/configure/program-file.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/credentials.h"
#include "lib/session/trees.h"

#define OPT "/opt/"

enum { SMALL_FILE = 65536 };

/* What an installation keeps beside its bin. Anything else there may be its owner's business. */
static const char *const installation_parts[] = { "bin", "lib", "lib64", "libexec", "include",
	"share", "pyvenv.cfg", "conda-meta", "release", "conf", "jmods", "boot", "pkg", "src",
	"ssl", "plugins", NULL };

/* Where package managers keep what they have fetched, below home. */
static const char *const package_stores[] = { ".local/lib", ".local/share/virtualenvs",
	".cache/pypoetry/virtualenvs", ".cache/ms-playwright", ".cache/puppeteer", ".cache/Cypress",
	".cache/selenium", ".cache/node/corepack", ".m2/repository", ".m2/wrapper",
	".rustup/toolchains", ".rustup/settings.toml", ".cargo/registry", ".cargo/git",
	"go/pkg/mod", ".gem/ruby", ".local/share/gem/ruby", ".nuget/packages", NULL };

/* Without these a tool would look for other packages than those it has. They may hold a password.
 */
static const char *const tool_settings[] = { ".m2/settings.xml", ".m2/toolchains.xml",
	".cargo/config.toml", ".tool-versions", ".python-version", NULL };

/* Variables that name code or certificates, each perhaps a list. */
static const char *const code_variables[] = { "PYTHONPATH", "PYTHONHOME", "NODE_PATH", "CLASSPATH",
	"JAVA_HOME", "GEM_HOME", "GEM_PATH", "RUBYLIB", "PERL5LIB", "GOROOT", "GOMODCACHE",
	"RUSTUP_HOME", "DOTNET_ROOT", "LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH",
	"GI_TYPELIB_PATH", "PLAYWRIGHT_BROWSERS_PATH", "CYPRESS_CACHE_FOLDER", "SSL_CERT_FILE",
	"SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", NULL };

struct search {
	const char *home; /* NULL if there is none */
	struct list found, visited;
};

static void add(struct list *found, const char *path)
{
	const char *real = *path == '/' ? realpath(path, NULL) : NULL;

	if (real)
		LIST_ADD(found, real, path_tidy(path));
}

static const char *opt_folder(const char *path)
{
	return format(
	    OPT "%.*s", (int)strcspn(path + strlen(OPT), "/\"' \t\r\n;:)"), path + strlen(OPT));
}

static struct list lines_of(const char *path)
{
	struct buffer text = { 0 };

	read_file(AT_FDCWD, path, SMALL_FILE, &text);
	return text_lines(buffer_string(&text));
}

static void add_program_folder(struct search *search, const char *folder);

/* A virtual environment names its interpreter's folder, and the projects that are linked into it.
 */
static void add_python_parts(struct search *search, const char *prefix)
{
	struct list lines = lines_of(format("%s/pyvenv.cfg", prefix));
	glob_t files;

	for (size_t i = 0; i < lines.count; i++)
		if (text_starts_with(lines.items[i], "home = /"))
			add_program_folder(search, strchr(lines.items[i], '/'));
	if (glob(format("%s/lib/python*/site-packages/*.pth", prefix), 0, NULL, &files) != 0)
		return;
	for (size_t i = 0; i < files.gl_pathc; i++) {
		lines = lines_of(files.gl_pathv[i]);
		for (size_t j = 0; j < lines.count; j++)
			add(&search->found, lines.items[j]);
	}
	globfree(&files);
}

/* ~/bin and ~/.local/bin have neighbours that are not theirs. */
static bool is_installation(const struct search *search, const char *prefix)
{
	return !text_equal(prefix, search->home) && !text_equal(path_name(prefix), ".local") &&
	    access(format("%s/lib", prefix), F_OK) == 0;
}

static void add_installation(struct search *search, const char *folder)
{
	const char *prefix = path_parent(folder), *modules = strstr(folder, "/node_modules/");

	add(&search->found, folder);
	if (text_starts_with(folder, OPT)) {
		add(&search->found, opt_folder(folder));
	} else if (text_equal(path_name(folder), "shims")) {
		/* pyenv and its kin, whose shims run the manager and the version that it picks. */
		add(&search->found, prefix);
	} else if (modules) {
		add(&search->found, format("%.*s/node_modules", (int)(modules - folder), folder));
	} else if (text_equal(path_name(folder), "bin") && is_installation(search, prefix)) {
		for (const char *const *part = installation_parts; *part; part++)
			add(&search->found, format("%s/%s", prefix, *part));
	}
	add_python_parts(search, prefix);
}

static bool is_new(struct search *search, const char *path)
{
	if (search->visited.count && text_is_among(path, search->visited.items))
		return false;
	list_add(&search->visited, path);
	return true;
}

/* A link may lead to any file, so its neighbours come along only in what looks like an
 * installation.
 */
static void add_link_targets(struct search *search, const char *link)
{
	struct list hops = program_hops(link);

	for (size_t i = 1; i < hops.count; i++) {
		const char *folder = path_parent(hops.items[i]);

		if (in_system_tree(folder) || path_within(folder, "/etc"))
			continue;
		add(&search->found, hops.items[i]);
		if ((text_equal(path_name(folder), "bin") || text_starts_with(folder, OPT) ||
			strstr(folder, "/node_modules/")) &&
		    is_new(search, format("%s/", folder)))
			add_installation(search, folder);
	}
}

/* Most of the thousand links in /usr/bin do. The neighbour is then looked at in its own turn. */
static bool leads_to_neighbour(DIR *folder, const char *name)
{
	char target[PATH_MAX] = "";

	return readlinkat(dirfd(folder), name, target, sizeof(target) - 1) > 0 &&
	    !strchr(target, '/');
}

static void add_program_folder(struct search *search, const char *folder)
{
	const char *real = realpath(folder, NULL);

	if (!real)
		return;
	if (!in_system_tree(folder) && is_new(search, format("%s/", folder)))
		add_installation(search, folder);
	if (!in_system_tree(real) && is_new(search, format("%s/", real)))
		add_installation(search, real);
	DIR *entries = is_new(search, real) ? opendir(real) : NULL;

	for (const struct dirent *entry; entries && (entry = readdir(entries));)
		if (entry->d_type == DT_LNK &&
		    !(in_system_tree(real) && leads_to_neighbour(entries, entry->d_name)))
			add_link_targets(search, format("%s/%s", real, entry->d_name));
	if (entries)
		closedir(entries);
}

/* The program, and the interpreter of a script, need not be on the PATH. */
static void add_program(struct search *search, const char *program)
{
	const char *folder = path_parent(program);

	add(&search->found, program);
	add_link_targets(search, program);
	if (text_is_among(path_name(folder), WORDS("bin", ".bin", "shims")))
		add_program_folder(search, folder);
}

static struct list paths_in(const char *text)
{
	struct list paths = { 0 };

	for (char *rest = copy_string(text ? text : ""), *path; (path = strsep(&rest, ":"));)
		if (*path)
			list_add(&paths, path_tidy(path_absolute(path)));
	return paths;
}

static void add_home_parts(struct search *search)
{
	for (const char *const *store = package_stores; *store; store++)
		add(&search->found, format("%s/%s", search->home, *store));
	for (const char *const *name = tool_settings; *name; name++) {
		const char *path = format("%s/%s", search->home, *name);
		struct buffer text = { 0 };

		if (read_file(AT_FDCWD, path, SMALL_FILE, &text) && !text_suggests_credential(text))
			add(&search->found, path);
	}
}

/* A command that is run from a folder of a checkout reads its settings and data from above. */
static void add_checkout(struct search *search)
{
	for (const char *folder = realpath(".", NULL); folder && !text_equal(folder, "/");
	     folder = path_parent(folder))
		if (access(format("%s/.git", folder), F_OK) == 0) {
			add(&search->found, folder);
			return;
		}
}

struct list caller_toolchains(const char *program, const char *home)
{
	struct search search = { .home = home, .found = opt_folders(program) };
	/* Tools such as make, tox and uv use a project's environment without its being active. */
	struct list folders = paths_in(format("%s:.venv/bin:venv/bin", path_of_caller()));
	const char *interpreter = program_interpreter(program);

	for (size_t i = 0; i < folders.count; i++)
		add_program_folder(&search, folders.items[i]);
	add_program(&search, program);
	if (interpreter)
		add_program(&search, interpreter);
	for (const char *const *variable = code_variables; *variable; variable++) {
		struct list paths = paths_in(getenv(*variable));

		for (size_t i = 0; i < paths.count; i++)
			add(&search.found, paths.items[i]);
	}
	if (home)
		add_home_parts(&search);
	add_checkout(&search);
	return search.found;
}

struct list opt_folders(const char *program)
{
	struct list hops = program_hops(program), found = { 0 };
	const char *script = program_script_text(program);

	for (size_t i = 0; i < hops.count; i++)
		if (text_starts_with(hops.items[i], OPT))
			add(&found, opt_folder(hops.items[i]));
	if (text_equal(path_name(path_parent(program)), "shims"))
		add(&found, path_parent(path_parent(program)));
	/* A launcher that the system has, for a program that it keeps in /opt. */
	for (bool installed = in_system_tree(hops.items[hops.count - 1]);
	     installed && script && (script = strstr(script, OPT)); script++)
		if (!text_equal(opt_folder(script), OPT) && strchr(" \t\n\"'=:(", script[-1]))
			add(&found, opt_folder(script));
	return found;
}
