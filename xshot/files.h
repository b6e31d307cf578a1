/* The verbs of xshot that need no display. Each takes its words, and returns the exit status. */
#pragma once

#include "lib/base/output-file.h"
#include "lib/x11/picture.h"

/* With only_picture, a difference is no failure. */
int compare_files(char **words, bool only_picture);
int convert_file(char **words, const char *verb);
int animate_files(char **words);
int digest_of_file(char **words);

/* The operand that follows count others, or --output-fd. */
struct output open_last(const struct arguments *arguments, size_t count);
void describe_picture(
    cJSON *result, const struct picture *picture, struct digest pixels, const struct buffer *png);
/* Prints result where the picture has not gone. */
int report_beside(struct output output, const cJSON *result);
