/*
 * gl-memo.so: stand where the X server looks for Mesa's driver, and offer the formats that it
 * offered last time. Clients render for themselves, so the server needs nothing else of the driver,
 * and loading it doubles the server's start.
 */
#include <GL/internal/dri_interface.h>
#include <dlfcn.h>
#include <ftw.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "launch/gl-memo.h"
#include "lib/base/clock.h"

enum { MOST_ATTRIBUTES = 256, MOST_VALUES = 1 << 18, FOLDERS_OPEN = 2 };

/* The server frees each of these. */
struct __DRIconfigRec {
	const unsigned int *values;
};

/* Every format has the same attributes, in the same order. */
static struct memo {
	time_t last_change;
	unsigned int has_flush_control, formats, attributes;
	unsigned int names[MOST_ATTRIBUTES], values[MOST_VALUES];
} memo;
static time_t last_change;

static int note_change(const char *path, const struct stat *status, int kind)
{
	(void)path;
	if (kind != FTW_NS && status->st_ctime > last_change)
		last_change = status->st_ctime;
	return 0;
}

static ssize_t memo_size(void)
{
	return (ssize_t)(offsetof(struct memo, values) +
	    sizeof(*memo.values) * memo.formats * memo.attributes);
}

static bool recall(void)
{
	/* The loader's cache changes with every library that the driver could link. */
	ftw(REAL_GL_DRIVER, note_change, 1);
	ftw("/etc/ld.so.cache", note_change, 1);
	ftw("/usr/share/drirc.d", note_change, FOLDERS_OPEN);
	ssize_t length = pread(FD_GL_FORMATS, &memo, sizeof(memo), 0);

	return length == memo_size() && memo.last_change == last_change;
}

/* It fails once the keeper has sealed the file, which is before the guest runs. */
static bool remember(void)
{
	memo.last_change = last_change;
	return !clock_is_recent(last_change) && ftruncate(FD_GL_FORMATS, 0) == 0 &&
	    pwrite(FD_GL_FORMATS, &memo, (size_t)memo_size(), 0) == memo_size();
}

static const void *find_extension(const __DRIextension **extensions, const char *name)
{
	while (*extensions && strcmp((*extensions)->name, name) != 0)
		extensions++;
	return *extensions;
}

static bool copy_formats(const __DRIcoreExtension *core, const __DRIconfig **formats)
{
	unsigned int *values = memo.values;

	for (memo.formats = 0; formats[memo.formats]; memo.formats++, values += memo.attributes) {
		int i = 0;

		if (values + MOST_ATTRIBUTES > memo.values + MOST_VALUES)
			return false;
		while (
		    core->indexConfigAttrib(formats[memo.formats], i, &memo.names[i], &values[i]))
			if (++i == MOST_ATTRIBUTES)
				return false;
		memo.attributes = (unsigned int)i;
	}
	return true;
}

static bool ask_mesa(int number, const __DRIextension **loader, void *context)
{
	void *driver = dlopen(REAL_GL_DRIVER, RTLD_LAZY | RTLD_LOCAL);
	const __DRIextension **(*list_extensions)(void) = NULL;
	const __DRIconfig **formats;

	if (driver)
		*(void **)&list_extensions = dlsym(driver, __DRI_DRIVER_GET_EXTENSIONS "_swrast");
	if (!list_extensions) {
		fprintf(stderr, "gl-memo.so: %s\n", dlerror());
		return false;
	}
	const __DRIcoreExtension *core = find_extension(list_extensions(), __DRI_CORE);
	const __DRIswrastExtension *software = find_extension(list_extensions(), __DRI_SWRAST);
	__DRIscreen *screen =
	    core && software ? software->createNewScreen(number, loader, &formats, context) : NULL;

	if (!screen || !copy_formats(core, formats))
		return false;
	memo.has_flush_control =
	    !!find_extension(core->getExtensions(screen), __DRI2_FLUSH_CONTROL);
	core->destroyScreen(screen);
	remember();
	return true;
}

static __DRIscreen *create_screen(
    int number, const __DRIextension **loader, const __DRIconfig ***formats, void *context)
{
	if (!(recall() || ask_mesa(number, loader, context)) ||
	    !(*formats = calloc(memo.formats + 1, sizeof(__DRIconfig *))))
		return NULL;
	for (unsigned int i = 0; i < memo.formats; i++) {
		__DRIconfig *copy = malloc(sizeof(*copy));

		if (!copy)
			return NULL;
		copy->values = &memo.values[i * memo.attributes];
		(*formats)[i] = copy;
	}
	return (__DRIscreen *)&memo;
}

static const __DRIextension **list_screens_extensions(__DRIscreen *screen)
{
	static const __DRIextension flush_control = { __DRI2_FLUSH_CONTROL, 1 };
	static const __DRIextension *extensions[] = { &flush_control, NULL };

	(void)screen;
	return extensions + !memo.has_flush_control;
}

static int give_attribute(
    const __DRIconfig *format, int index, unsigned int *name, unsigned int *value)
{
	if ((unsigned int)index >= memo.attributes)
		return false;
	*name = memo.names[index];
	*value = format->values[index];
	return true;
}

/* The server makes these for every client, but draws in them only for indirect contexts. */
static __DRIdrawable *create_drawable(__DRIscreen *screen, const __DRIconfig *format, void *context)
{
	(void)screen, (void)format, (void)context;
	return NULL;
}

static void leave_drawable(__DRIdrawable *drawable)
{
	(void)drawable;
}

static void leave_screen(__DRIscreen *screen)
{
	(void)screen;
}

/* NOLINTNEXTLINE(*-reserved-identifier,cert-dcl*): the server looks for this name. */
const __DRIextension **__driDriverGetExtensions_swrast(void);

/* Without +iglx, which no session's server is given, it asks for no context. */
const __DRIextension **__driDriverGetExtensions_swrast(void)
{
	static const __DRIcoreExtension core = { { __DRI_CORE, 1 }, .destroyScreen = leave_screen,
		.getExtensions = list_screens_extensions, .indexConfigAttrib = give_attribute,
		.destroyDrawable = leave_drawable, .swapBuffers = leave_drawable };
	/* From version 3 on, the server lets clients choose the version and profile of OpenGL. */
	static const __DRIswrastExtension software = { { __DRI_SWRAST, 3 },
		.createNewScreen = create_screen, .createNewDrawable = create_drawable };
	static const __DRIextension *extensions[] = { &core.base, &software.base, NULL };

	return extensions;
}
