#include "cli/report-video.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/output-file.h"
#include "lib/base/path.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/command/evidence.h"
#include "lib/session/cause.h"

#define VIDEO_MARK "xwitness video"
/* Both formats have it before their frames, though an MP4 has its tables first. */
enum { MARK_WITHIN = 4 << 20 };

static const struct format {
	const char *ending;
	const char *const *options;
} formats[] = {
	{ ".webm",
	    WORDS("-codec:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-deadline", "realtime",
		"-cpu-used", "8", "-f", "webm") },
	{ ".mp4",
	    WORDS("-codec:v", "libx264", "-crf", "18", "-preset", "veryfast", "-movflags",
		"+faststart", "-f", "mp4") },
};

static const struct format *format_of(const char *path)
{
	const char *ending = strrchr(path, '.');

	for (size_t i = 0; ending && i < LENGTH(formats); i++)
		if (strcasecmp(ending, formats[i].ending) == 0)
			return &formats[i];
	die_usage("the video's name must end in .webm or .mp4, and \"%s\" does not", path);
}

void video_require(const char *path)
{
	format_of(path);
	if (!path_search("ffmpeg", path_of_caller()))
		die(EXIT_REFUSED, "missing-dependency",
		    "a video needs ffmpeg; run: sudo apt-get install ffmpeg");
}

bool video_may_replace(const char *path)
{
	if (output_may_replace(path, VIDEO_MARK))
		return true;
	char *head = allocate(MARK_WITHIN, 1);
	ssize_t length = read(open(path, O_RDONLY | O_CLOEXEC), head, MARK_WITHIN);

	return length > 0 && memmem(head, (size_t)length, VIDEO_MARK, strlen(VIDEO_MARK));
}

static struct child start_rebuilding(
    const struct arguments *arguments, const char *record, int pictures, int said)
{
	struct list words = { 0 };

	LIST_ADD(&words, path_installed(LIBEXEC_FOLDER "/trace-frames"), "video");
	list_add_option(&words, "--generation", option_value(arguments, "--generation", NULL));
	list_add_option(
	    &words, "--screen-number", option_value(arguments, "--screen-number", NULL));
	LIST_ADD(&words, "--", record);
	struct command command = { .words = words.items,
		.environment = WORDS(report_variable(said)) };

	command_pass(&command, pictures, STDOUT_FILENO);
	command_pass(&command, memory_file("", 0), STDERR_FILENO);
	command_pass(&command, said, REPORT_DESCRIPTOR);
	return process_start(&command);
}

/* It reads only pictures that we have made. Its colour format needs even sides. */
static struct child start_encoding(const char *path, int pictures, int output, int errors)
{
	struct list words = { 0 };

	LIST_ADD(&words, path_search("ffmpeg", path_of_caller()), "-nostdin", "-loglevel", "error",
	    "-f", "ppm_pipe", "-framerate", "10", "-i", "pipe:0", "-filter:v",
	    "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", "-metadata",
	    "comment=" VIDEO_MARK);
	list_extend(&words, format_of(path)->options);
	LIST_ADD(&words, "-y", "/proc/self/fd/3");
	struct command command = { .words = words.items };

	command_pass(&command, pictures, STDIN_FILENO);
	command_pass(&command, errors, STDOUT_FILENO);
	command_pass(&command, errors, STDERR_FILENO);
	command_pass(&command, output, 3);
	return process_start(&command);
}

static noreturn void fail_to_encode(int status, int errors)
{
	struct buffer text = { 0 };

	lseek(errors, 0, SEEK_SET);
	read_bounded(errors, SIZE_MAX, &text);
	struct list lines = cause_lines(text);

	die(EXIT_SYSTEM, "system", "ffmpeg ended with status %d: %s", status,
	    lines.count ? lines.items[0] : "it said nothing");
}

void video_make(const struct arguments *arguments, const char *record, const char *path)
{
	int pictures[2], said = memory_file("", 0), errors = memory_file("", 0);

	/* A video cannot say that its record is damaged, as a page does; this refuses one that is.
	 */
	evidence_open(record, option_value(arguments, "--generation", NULL));
	struct output output = output_open(path);

	make_pipe(pictures);
	struct child rebuilder = start_rebuilding(arguments, record, pictures[1], said),
		     encoder = start_encoding(path, pictures[0], output.descriptor, errors);

	close(pictures[0]);
	close(pictures[1]);
	int encoded = process_wait(encoder), rebuilt = process_wait(rebuilder);
	cJSON *result = json_read_back(said);

	if (rebuilt && (json_string(result, "error") || !encoded))
		json_die(rebuilt, result);
	if (encoded)
		fail_to_encode(encoded, errors);
	output_finish(output, &(struct buffer){ 0 }, result);
	json_print(result);
}
