/* xocr: for each PPM picture on standard input, print the words that tesseract reads in it. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/session/trees.h"
#include "lib/x11/picture.h"

/* Screen type is far smaller than the print that tesseract expects. */
enum { LARGEST_SCALE = 3, SCALED_PIXELS = 16 << 20, SCALED_SIDE = 32000 };
enum { TSV_LEFT = 6, TSV_TEXT = 11, TSV_COLUMNS };

static const struct syntax syntax = { "xocr < PPM...", "", .command_at = 0 };

static int grey_at(const struct picture *picture, int x, int y)
{
	return pixel_brightness(picture_row(picture, MAX(0, MIN(y, picture->height - 1))) +
	    3 * MAX(0, MIN(x, picture->width - 1)));
}

/* Bilinear. Positions are counted in halves of an enlarged pixel. */
static int enlarged_at(const struct picture *picture, int scale, int x, int y)
{
	int unit = 2 * scale, across = 2 * x + 1 + scale, down = 2 * y + 1 + scale;
	int left = across / unit - 1, top = down / unit - 1, sum = 0;

	for (int i = 0; i < 4; i++)
		sum += grey_at(picture, left + i % 2, top + i / 2) *
		    (i % 2 ? across % unit : unit - across % unit) *
		    (i / 2 ? down % unit : unit - down % unit);
	return sum / (unit * unit);
}

/* As a PGM file in memory. */
static int enlarge(const struct picture *picture, int scale)
{
	int width = scale * picture->width, height = scale * picture->height;
	struct buffer pgm = { 0 };
	uint8_t *row = allocate((size_t)width, 1);

	buffer_append_string(&pgm, format("P5\n%d %d\n255\n", width, height));
	for (int y = 0; y < height; y++) {
		for (int x = 0; x < width; x++)
			row[x] = (uint8_t)enlarged_at(picture, scale, x, y);
		buffer_append(&pgm, row, (size_t)width);
	}
	int file = memory_file(pgm.data, pgm.length);

	free(row);
	free(pgm.data);
	return file;
}

static void add_word(cJSON *words, char *line, int scale)
{
	const char *columns[TSV_COLUMNS];
	int64_t box[4];

	for (int i = 0; i < TSV_COLUMNS; i++)
		if (!(columns[i] = strsep(&line, "\t")))
			return;
	for (int i = 0; i < 4; i++)
		if (!parse_integer(columns[TSV_LEFT + i], 0, COORDINATE_LIMIT, &box[i]))
			return;
	if (columns[TSV_TEXT][strspn(columns[TSV_TEXT], " ")])
		json_set_string(json_append(words,
				    box_json((struct box){ (int)box[0] / scale, (int)box[1] / scale,
					(int)box[2] / scale + 1, (int)box[3] / scale + 1 })),
		    "text", columns[TSV_TEXT]);
}

/* Of several languages, tesseract would do without a missing one, and only warn. */
static void require_languages(const char *wanted)
{
	struct command command = { .words = WORDS("tesseract", "--list-langs") };
	struct buffer listing = { 0 };
	char *rest = copy_string(wanted);

	process_capture(&command, &listing);
	struct list installed = text_lines(buffer_string(&listing));

	for (const char *name; (name = strsep(&rest, "+"));)
		if (!installed.count || !text_is_among(name, installed.items))
			die(EXIT_REFUSED, "missing-dependency",
			    "tesseract has no language \"%s\"; Debian's packages of them are named "
			    "like tesseract-ocr-deu",
			    name);
}

/* The language of the next picture. A line before it may name another than the last. */
static const char *read_language(const char *last)
{
	char line[PLAIN_NAME_LIMIT + 2];

	if (ungetc(getchar(), stdin) != '@' || getchar() == EOF ||
	    !fgets(line, sizeof(line), stdin))
		return last;
	line[strcspn(line, "\n")] = '\0';
	require_languages(line);
	return copy_string(line);
}

static cJSON *recognize(const struct picture *picture, const char *language)
{
	struct command command = { .words = WORDS("tesseract", "stdin", "stdout", "--dpi", "288",
				       "--psm", "6", "-l", language, "-c",
				       "tessedit_create_tsv=1") };
	cJSON *answer = json_object(), *words = json_set(answer, "words", json_array());
	struct buffer table = { 0 };
	int scale = LARGEST_SCALE;

	while (scale > 1 &&
	    (picture->width * picture->height > SCALED_PIXELS / scale / scale ||
		MAX(picture->width, picture->height) > SCALED_SIDE / scale))
		scale--;
	int input = enlarge(picture, scale);

	command_pass(&command, input, STDIN_FILENO);
	int status = process_capture(&command, &table);

	if (status != 0)
		die(EXIT_SYSTEM, "service-failed",
		    "tesseract ended with status %d; is tesseract-ocr-eng installed?", status);
	struct list lines = text_lines(table.data);

	for (size_t i = 0; i < lines.count; i++)
		add_word(words, (char *)lines.items[i], scale);
	close(input);
	free(lines.items);
	free(table.data);
	return answer;
}

/* It inherits this, and needs its libraries and its language data. */
static void confine_to_tesseract(void)
{
	const char *found = path_search("tesseract", path_of_caller()),
		   *real = found ? realpath(found, NULL) : NULL;
	struct list readable = { 0 };

	if (!real)
		die(EXIT_SYSTEM, "missing-dependency", "tesseract is not installed");
	list_extend(&readable, system_trees);
	LIST_ADD(&readable, "/etc/ld.so.cache", path_parent(path_parent(real)),
	    getenv("TESSDATA_PREFIX"));
	confine(&(struct confinement){
	    CALLS_READ | CALLS_FORK | CALLS_EXEC, .readable = readable.items });
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	struct picture picture;

	options_expect(&arguments, 0, 0);
	/* Its threads only spin against each other on so small a page. */
	setenv("OMP_THREAD_LIMIT", "1", true);
	confine_to_tesseract();
	for (const char *language = read_language("eng"); ppm_read(stdin, &picture);
	     language = read_language(language)) {
		cJSON *answer = recognize(&picture, language);

		json_print(answer);
		cJSON_Delete(answer);
		free(picture.rgb);
	}
	return EXIT_DONE;
}
