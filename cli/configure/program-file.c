#include "cli/configure/program-file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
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
	int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char *text = allocate(LIBRARIES_REACH + 1, 1), *at = text;
	ssize_t length = read(file, text, LIBRARIES_REACH);
	const char *end = text + MAX(length, 0);

	while ((at = memmem(at, (size_t)(end - at), "lib", strlen("lib"))) && !names_gl(at))
		at++;
	close(file);
	release(text);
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
