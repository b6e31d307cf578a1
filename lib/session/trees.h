/* The parts of the host that every sandbox sees, read-only, where the host has them. */
#pragma once

#include <stdbool.h>

/* The guest's identity and places, as it sees them. */
#define GUEST_ID "1000"
#define GUEST_RUNTIME "/session/runtime"
#define GUEST_BUS "/session/bus"
#define GUEST_BUS_ADDRESS "unix:path=" GUEST_BUS
#define GUEST_HOME GUEST_RUNTIME "/home"

extern const char *const system_trees[];

/* path is absolute and free of links. */
bool in_system_tree(const char *path);
/* Whether the sandbox has a place of its own there. */
bool is_reserved(const char *path);
/* Whether it is one of the folders for source code in /usr, where containers keep a checkout. */
bool in_source_tree(const char *path);
