/* Every program that a session runs. Its services can run these by name, and no others. */
#pragma once

struct system_program {
	const char *name, *package;
};

/* All end with NULL. Our own are relative to the prefix. */
extern const struct system_program system_programs[];
extern const char *const own_programs[], *const service_scripts[];

/* Its path, free of links, or NULL. */
char *system_program_path(const struct system_program *program);
/* Dies, saying how to get it, unless every system program is installed. */
void require_system_programs(void);
/* What to tell someone who lacks it. */
char *system_program_advice(const struct system_program *program);
