/* Where a picture goes, and what is said of it. */
#pragma once

#include "lib/base/options.h"
#include "lib/base/output-file.h"
#include "lib/x11/picture.h"

/* Those that xshot leaves to xshot-files. */
#define FILE_VERBS "compare", "difference", "scale", "crop", "pixels", "animate", "digest"

/* Dies rather than replace a file that is no picture. */
struct output open_picture(const char *path);
/* The operand that follows count others, or --output-fd. */
struct output open_last(const struct arguments *arguments, size_t count);
void describe_picture(
    cJSON *result, const struct picture *picture, struct digest pixels, const struct buffer *png);
/* Prints result where the picture has not gone. */
int report_beside(struct output output, const cJSON *result);
