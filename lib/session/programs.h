/* Every program and script that a session runs. Its services can run these by name, and no others.
 */
#pragma once

#include "lib/base/json.h"
#include "lib/session/configuration.h"

enum feature {
	ALWAYS,
	FOR_OTHER_SERVICES, /* any besides the server and the guest */
	FOR_A11Y,
	FOR_GL,
	FOR_WM,
	FOR_VNC,
	FOR_OCR,
	FOR_TRACE,
	FOR_HOST_PROVENANCE,
	FOR_NETWORK,
	FOR_TIME_SERVICE,
	FOR_FORWARD,
	FOR_PRELOAD,
	FOR_HOSTS,
	FEATURES
};

struct program {
	const char *name;     /* ours are relative to the prefix */
	const char *package;  /* Debian's; NULL for ours */
	enum feature feature; /* what calls for it */
};

/* The next one after this (NULL to begin) that the configuration needs, or NULL. */
const struct program *program_next(
    const struct program *after, const struct configuration *configuration);
#define each_program(program, configuration)                                                       \
	for (const struct program *(program) = NULL;                                               \
	     ((program) = program_next(program, configuration));)

/* "xvfb/run" for a service's script; NULL for any other. */
const char *program_script(const struct program *program);
/* Whether only a live view runs it. It is then hashed when one is opened, and not at the start. */
bool program_is_on_demand(const struct program *program, const struct configuration *configuration);
/* Its path on the host, or NULL if it is not installed. */
char *program_path(const struct program *program);
/* The same by its file's name. */
char *program_path_of(const char *name);
/* Where the services find it. */
char *program_launch_path(const struct program *program);
/* What to tell someone who lacks it. */
char *program_advice(const struct program *program);
