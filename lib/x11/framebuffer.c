#include "lib/x11/framebuffer.h"

#include <X11/XWDFile.h>
#include <endian.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/resident.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "lib/session/scratch.h"

static struct screen_file {
	int descriptor;
	const uint8_t *bytes; /* NULL until it has been needed */
	size_t size;
} files[SCREEN_LIMIT];
static int count;

void framebuffer_open(void)
{
	const char *folder = getenv(SCREENS_VARIABLE);

	while (folder && count < SCREEN_LIMIT &&
	    (files[count].descriptor =
		    open_regular(AT_FDCWD, format("%s/" SCREEN_FILE, folder, count))) >= 0)
		count++;
}

void framebuffer_keep(void)
{
	for (int i = 0; i < count; i++)
		files[i].descriptor = resident_keep(files[i].descriptor);
}

bool framebuffer_is_open(int screen)
{
	return screen < count;
}

static void require(bool holds)
{
	if (!holds)
		die(EXIT_REFUSED, "rejected", "the X server's file of its screen is damaged");
}

/* A server that shortens the file while we read it only kills us, as it could by its own end. */
static void map(struct screen_file *file)
{
	struct stat status;

	require(fstat(file->descriptor, &status) == 0 && status.st_size >= sz_XWDheader &&
	    (size_t)status.st_size >= file->size);
	if (file->bytes)
		return;
	file->size = (size_t)status.st_size;
	file->bytes = mmap(NULL, file->size, PROT_READ, MAP_SHARED, file->descriptor, 0);
	if (file->bytes == MAP_FAILED)
		die_system("cannot map the X server's screen");
}

struct strip framebuffer_view(int screen, struct box box, size_t pixel_size)
{
	struct screen_file *file = &files[screen];
	XWDFileHeader header;

	map(file);
	/* A copy, which the server cannot change once it has been checked. */
	memcpy(&header, file->bytes, sizeof(header));
	size_t start = be32toh(header.header_size) + (size_t)be32toh(header.ncolors) * sz_XWDColor,
	       stride = be32toh(header.bytes_per_line);

	require(be32toh(header.file_version) == XWD_FILE_VERSION && box.x >= 0 && box.y >= 0 &&
	    (size_t)(box.x + box.width) * pixel_size <= stride &&
	    start + (size_t)(box.y + box.height) * stride <= file->size);
	return (struct strip){
		file->bytes + start + (size_t)box.y * stride + (size_t)box.x * pixel_size, stride
	};
}

void framebuffer_let_go(int screen)
{
	madvise((void *)files[screen].bytes, files[screen].size, MADV_DONTNEED);
}
