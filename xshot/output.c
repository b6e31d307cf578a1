#include "xshot/output.h"

#include <fnmatch.h>
#include <unistd.h>

#include "lib/base/die.h"

struct output open_picture(const char *path)
{
	if (fnmatch("*.png", path, FNM_CASEFOLD) != 0 && !output_may_replace(path, "\x89PNG") &&
	    !output_may_replace(path, "P6\n"))
		die(EXIT_USAGE, "bad-file",
		    "%s is there already, and is not a picture; remove it, or choose another name",
		    path);
	return output_open(path);
}

struct output open_last(const struct arguments *arguments, size_t count)
{
	int descriptor = option_descriptor(arguments, "--output-fd", false);

	options_expect(arguments, count + (descriptor < 0), count + (descriptor < 0));
	return descriptor < 0 ? open_picture(arguments->operands.items[count]) :
				(struct output){ .descriptor = descriptor };
}

void describe_picture(
    cJSON *result, const struct picture *picture, struct digest pixels, const struct buffer *png)
{
	json_set_integer(result, "width", picture->width);
	json_set_integer(result, "height", picture->height);
	json_set_integer(result, "bytes", (int64_t)png->length);
	json_set_string(result, "png_sha256", digest_bytes(png->data, png->length).text);
	json_set_string(result, "pixel_sha256", pixels.text);
}

int report_beside(struct output output, const cJSON *result)
{
	json_write(output.descriptor == STDOUT_FILENO ? STDERR_FILENO : STDOUT_FILENO, result);
	return EXIT_DONE;
}
