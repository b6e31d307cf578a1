/* host-provenance: say where programs came from, as far as this host's package manager knows. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/json.h"
#include "lib/base/options.h"
#include "lib/base/path.h"
#include "lib/base/process.h"
#include "lib/base/text.h"

enum { PATIENCE_MS = 60000 };

static const struct syntax syntax = { "host-provenance [FILE...]", "", .command_at = 0 };

/* What it printed, whatever its status; "" if the host has no such program. */
static char *output_of(const char *const *words)
{
	struct command command = { .words = words };
	struct buffer output = { 0 };

	if (path_search(words[0], path_of_caller())) {
		command_pass(&command, open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
		process_capture(&command, &output);
	}
	return buffer_string(&output);
}

static struct list lines_of_file(const char *path)
{
	const char *real = realpath(path, NULL);
	struct buffer text = { 0 };

	if (real)
		read_file(AT_FDCWD, real, 1 << 20, &text);
	return text_lines(buffer_string(&text));
}

/* From lines that are KEY, the separator, and VALUE; or with reversed, VALUE first. */
static cJSON *pairs(struct list lines, const char *separator, bool reversed)
{
	cJSON *object = json_object();

	for (size_t i = 0; i < lines.count; i++) {
		const char *middle = strstr(lines.items[i], separator);

		if (!middle)
			continue;
		const char *before = text_repair(lines.items[i], (size_t)(middle - lines.items[i]));
		const char *after = middle + strlen(separator);

		json_set_string(object, reversed ? text_repair(after, strlen(after)) : before,
		    reversed ? before : after);
	}
	return json_first(object) ? object : json_text(NULL);
}

static cJSON *dpkg_packages(const struct list *files)
{
	struct list search = { 0 }, show = { 0 };

	/* dpkg may know a file by the name that it had before /usr was merged. */
	LIST_ADD(&search, "dpkg-query", "--search", "--");
	for (size_t i = 0; i < files->count; i++)
		LIST_ADD(&search, files->items[i],
		    path_within(files->items[i], "/usr") ? files->items[i] + strlen("/usr") : NULL);
	struct list owners = text_lines(files->count ? output_of(search.items) : copy_string(""));

	LIST_ADD(&show, "dpkg-query", "--show", "--");
	for (size_t i = 0; i < owners.count; i++)
		if (!text_starts_with(owners.items[i], "diversion "))
			list_add(&show,
			    format("%.*s", (int)strcspn(owners.items[i], ":,"), owners.items[i]));
	return owners.count ? pairs(text_lines(output_of(show.items)), "\t", false) :
			      json_text(NULL);
}

/* A store path names its own inputs, and those are in the execution record. */
static cJSON *guix_state(void)
{
	const char *described = output_of(WORDS("guix", "describe", "--format=json"));
	cJSON *channels = json_parse(described, strlen(described), NULL), *state = json_object();
	const char *profile = getenv("GUIX_ENVIRONMENT");

	if (!channels && !profile)
		return json_text(NULL);
	json_set(state, "channels", channels ? channels : json_text(NULL));
	json_set_string(state, "environment", profile);
	return state;
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *name =
	    json_string(pairs(lines_of_file("/etc/os-release"), "=", false), "PRETTY_NAME");
	cJSON *host = json_object();
	struct utsname kernel;

	watchdog_start(PATIENCE_MS, "the package manager did not answer");
	if (uname(&kernel) < 0)
		die_system("cannot ask the kernel its name");
	if (name)
		name += *name == '"';
	json_set_string(
	    host, "system", name ? format("%.*s", (int)strcspn(name, "\""), name) : NULL);
	json_set_string(
	    host, "kernel", format("%s %s %s", kernel.sysname, kernel.release, kernel.machine));
	json_set(host, "packages", dpkg_packages(&arguments.operands));
	json_set(host, "guix", guix_state());
	json_set(host, "sources",
	    pairs(lines_of_file(path_installed("share/xwitness/sources.sha256")), "  ", true));
	json_print(host);
	return EXIT_DONE;
}
