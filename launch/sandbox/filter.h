#pragma once

#include <stdbool.h>

/* The seccomp program for every sandbox, in a file in memory, as bwrap takes it. */
int filter_descriptor(bool for_root);
