/* report --video: a trace's frames, piped to ffmpeg. */
#pragma once

#include "lib/base/options.h"

/* Dies unless path names a format that we write, and ffmpeg is there. */
void video_require(const char *path);
/* Whether nothing would be lost: no file is there, or an empty one, or an earlier video. */
bool video_may_replace(const char *path);
/* Of the record at that path. It prints the result. */
void video_make(const struct arguments *arguments, const char *record, const char *path);
