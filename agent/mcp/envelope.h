/*
 * Finding the parts of a message in its own text. A request must be answered under its id, exactly
 * as it was written, even where the parser refuses the rest or would round that. Pure.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Part of a line. It is empty if there is no such part. */
struct span {
	const char *start;
	size_t length;
};

/* Without the white space around it. */
struct span span_trimmed(const char *text, size_t length);
/* The value under that key of an object. */
struct span span_member(struct span object, const char *key);
/* The element of an array that follows previous, or its first if that is empty. */
struct span span_element(struct span array, struct span previous);
/* Whether it is one value, as far as its brackets and quotes go. */
bool span_is_whole(struct span value);
/* Whether it is an array of one or more such values, with commas between them. */
bool span_is_list(struct span value);
/* The value of a last member "id", for an object whose middle is missing. */
struct span span_last_id(struct span object);
/* Its text, if that is a string or a number of JSON's, and so can be sent back; otherwise NULL. */
char *span_id(struct span value);
