/* A target is linked with libFuzzer for make fuzz, and with seeded.c for make check. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct seed {
	const char *bytes;
	size_t length;
};

#define SEED(literal)                                                                              \
	{                                                                                          \
		literal, sizeof(literal) - 1                                                       \
	}
/* Good inputs to begin from. The last is empty. */
extern const struct seed seeds[];

#define require(property)                                                                          \
	((property) ?                                                                              \
		(void)0 :                                                                          \
		(fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #property), abort()))

/* Aborts if a property does not hold. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
/* Counts the inputs that got past the parser, and so were held to its properties. */
extern long accepted;
