#include "cli/configure/program-file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

/* An ELF file names its libraries near its start. */
enum { HOP_LIMIT = 40, SCRIPT_REACH = 65536, LIBRARIES_REACH = 2 << 20 };

struct list program_hops(const char *path)
{
	struct list hops = { 0 };
	char target[PATH_MAX];

	for (ssize_t length; list_add(&hops, path),
	     hops.count < HOP_LIMIT && (length = readlink(path, target, sizeof(target) - 1)) > 0;) {
		target[length] = '\0';
		path = path_tidy(*target == '/' ? target : format("%s/../%s", path, target));
	}
	return hops;
}

static struct buffer beginning(const char *path, size_t reach)
{
	int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct buffer text = { 0 };

	read_bounded(file, reach, &text);
	close(file);
	return text;
}

const char *program_script_text(const char *path)
{
	const char *text = beginning(path, SCRIPT_REACH).data;

	return text_starts_with(text, "#!") ? text : NULL;
}

const char *program_interpreter(const char *path)
{
	const char *text = program_script_text(path),
		   *word = text ? text + 2 + strspn(text + 2, " \t") : "";

	return *word == '/' ? format("%.*s", (int)strcspn(word, " \t\r\n"), word) : NULL;
}

/* GTK and Qt Widgets can load OpenGL too, but do without it. */
static bool names_gl(const char *text)
{
	const char *const *name = WORDS("libGL.so.", "libGLX.so.", "libOpenGL.so.", "libGLU.so.",
	    "libGLEW.so.", "libglut.so.", "libglfw.so.", "libQt5Quick.so.", "libQt6Quick.so.");

	while (*name && !text_starts_with(text, *name))
		name++;
	return *name != NULL;
}

bool program_needs_gl(const char *path)
{
	enum { STEP = 64 << 10, LONGEST_NAME = 32 };
	static char text[STEP + LONGEST_NAME + 1];
	int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	const char *at = NULL;
	ssize_t length;

	for (off_t start = 0; !at && start < LIBRARIES_REACH &&
	     (length = pread(file, text, sizeof(text) - 1, start)) > 0;
	     start += STEP) {
		text[length] = '\0';
		for (at = text;
		     (at = memmem(at, (size_t)(text + length - at), "lib", strlen("lib"))) &&
		     !names_gl(at);)
			at++;
	}
	close(file);
	return at != NULL;
}

const char *program_container(const char *path)
{
	struct list hops = program_hops(path);
	const char *script = program_script_text(path);

	for (size_t i = 0; i < hops.count; i++)
		if (path_within(hops.items[i], "/snap") ||
		    text_equal(path_name(hops.items[i]), "snap"))
			return "snap";
	/* Ubuntu's firefox and chromium-browser are such scripts. */
	if (script && (strstr(script, "exec /snap/bin/") || strstr(script, "exec snap run ")))
		return "snap";
	if (text_equal(path_name(hops.items[hops.count - 1]), "flatpak") ||
	    (script && strstr(script, "exec /usr/bin/flatpak run ")))
		return "Flatpak";
	return NULL;
}
