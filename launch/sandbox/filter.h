#pragma once

/* The seccomp program for every sandbox, in a file in memory, as bwrap takes it. */
int filter_descriptor(void);
