/* From a profile and flags to the configuration that the keeper is given and the record keeps. */
#pragma once

#include "lib/base/json.h"
#include "lib/base/options.h"
#include "lib/session/configuration.h"

enum { NOBODY = 65534 };

/* Debian leaves these off root's PATH. */
#define GAMES_PATH "/usr/local/games:/usr/games"

/* From --profile or the environment; NULL if there is none. */
const char *profile_name(const struct arguments *arguments);
/*
 * Every default is filled in and every path resolved. Dies on bad input, having done nothing; but
 * if missing is given, an input that cannot be found only adds a message to it.
 */
struct configuration *configure(const struct arguments *arguments, struct list *missing);

/* host-paths.c: the part that looks at the host's files. base is the profile's folder. */
const char *path_from(const char *base, const char *path);
/* Absolute and free of links. what names it if it is not there. */
const char *resolve_path(const char *what, const char *path);
/* The profile's paths and then the option's. */
struct list gather_paths(
    struct list listed, const char *base, const struct arguments *arguments, const char *option);
void configure_inputs(struct configuration *configuration, const struct arguments *arguments,
    const char *base, struct list *missing);
void configure_files(
    struct configuration *configuration, const struct arguments *arguments, const char *base);
/* The names that staging will put in the runtime, sorted. */
struct list staged_names(const struct configuration *configuration);
void configure_program(struct configuration *configuration, const char *base);

/* asked.c: keeps the options and the program as they were given, but with absolute paths, for a
 * replay. */
void configure_asked(struct configuration *configuration, const struct arguments *arguments);

/* mounts.c */
void configure_mounts(
    struct configuration *configuration, const struct arguments *arguments, const char *base);
/* Dies if that path would show the guest the records in root. */
void refuse_if_revealing(const char *path, const char *root);
/* Dies if the sandbox has a place of its own at that path. */
void refuse_if_reserved(const char *path);
/* Why a guest must not write there; or NULL. */
const char *reason_to_protect(const char *path);

/* caller.c */
/* For run: adds the working folder to the writable paths, unless either list has it already. */
void share_folder(struct configuration *configuration, const struct arguments *arguments,
    struct list *read_only, struct list *writable);
/* Adds the folders that the program needs, read-only. It is named as it was found. */
void share_program_folders(struct configuration *configuration, const char *program);

/* from.c: the ended session of --from. */
void configure_from(struct configuration *configuration, const struct arguments *arguments);

/* hosts.c: --allow-host, and a port for the proxy that no forwarded one has. */
void configure_hosts(struct configuration *configuration, const struct arguments *arguments);
/* Adds the variables by which programs find that proxy. */
void add_proxy_variables(const struct configuration *configuration, cJSON *environment);

/* environment.c */
void configure_environment(struct configuration *configuration, const struct arguments *arguments);

/* limits.c */
void configure_limits(struct configuration *configuration, const struct arguments *arguments);
