/* Bare pixels, for programs that are not to need a PNG decoder. */
#include "lib/x11/picture.h"

#include <string.h>

#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"

bool ppm_read(FILE *stream, struct picture *picture)
{
	char lines[3][32];
	int size[2];

	for (size_t i = 0; i < LENGTH(lines); i++) {
		if (!fgets(lines[i], sizeof(lines[i]), stream))
			return false;
		lines[i][strcspn(lines[i], "\n")] = '\0';
	}
	if (!text_equal(lines[0], "P6") || !parse_integers(lines[1], ' ', 2, size) || size[0] < 1 ||
	    size[1] < 1 || !text_equal(lines[2], "255"))
		die(EXIT_USAGE, "bad-image", "the input is not a PPM picture of 8 bits a sample");
	*picture = picture_make(size[0], size[1]);
	if (fread(picture->rgb, picture_stride(picture), (size_t)size[1], stream) !=
	    (size_t)size[1])
		die(EXIT_USAGE, "bad-image", "the picture is cut short");
	return true;
}

struct buffer ppm_encode(const struct picture *picture)
{
	struct buffer ppm = { 0 };

	buffer_append_string(&ppm, format("P6\n%d %d\n255\n", picture->width, picture->height));
	buffer_append(&ppm, picture->rgb, picture_stride(picture) * (size_t)picture->height);
	return ppm;
}
