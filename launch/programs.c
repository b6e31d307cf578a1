#include "launch/programs.h"

#include <stdlib.h>

#include "lib/die.h"
#include "lib/memory.h"
#include "lib/path.h"
#include "lib/text.h"

const struct system_program system_programs[] = {
	{ "Xvfb", "xvfb" },
	{ "bwrap", "bubblewrap" },
	{ "grep", "grep" },
	{ "s6-svscan", "s6" },
	{ "s6-supervise", "s6" },
	{ "s6-svscanctl", "s6" },
	{ "execlineb", "execline" },
	{ "background", "execline" },
	{ "eltest", "execline" },
	{ "exit", "execline" },
	{ "fdclose", "execline" },
	{ "fdmove", "execline" },
	{ "foreground", "execline" },
	{ "if", "execline" },
	{ "ifelse", "execline" },
	{ "importas", "execline" },
	{ "multisubstitute", "execline" },
	{ "piperw", "execline" },
	{ "redirfd", "execline" },
	{ NULL, NULL },
};

const char *const own_programs[] = {
	BIN_FOLDER "/xwitness",
	BIN_FOLDER "/recordctl",
	BIN_FOLDER "/stage-verify",
	BIN_FOLDER "/xvfb-guard",
	BIN_FOLDER "/xinput-send",
	BIN_FOLDER "/xwindows",
	BIN_FOLDER "/xshot",
	BIN_FOLDER "/xwait",
	LIBEXEC_FOLDER "/session-keeper",
	LIBEXEC_FOLDER "/session-ns",
	LIBEXEC_FOLDER "/sandbox",
	LIBEXEC_FOLDER "/sandbox-probe",
	LIBEXEC_FOLDER "/guest-init",
	LIBEXEC_FOLDER "/guest-log",
	NULL,
};

const char *const service_scripts[] = {
	"xvfb/run",
	"xvfb/check",
	"xvfb/finish",
	"xvfb/log",
	"guest/run",
	"guest/finish",
	"guest/log",
	NULL,
};

char *system_program_path(const struct system_program *program)
{
	/* The scripts name execlineb by its path, and its helpers are kept beside it. */
	const char *found = path_search(program->name,
	    text_equal(program->package, "execline") ? EXECLINE_DIR : path_of_caller());

	return found ? realpath(found, NULL) : NULL;
}

char *system_program_advice(const struct system_program *program)
{
	return format(
	    "%s is not installed; run: sudo apt-get install %s", program->name, program->package);
}

void require_system_programs(void)
{
	for (const struct system_program *program = system_programs; program->name; program++)
		if (!system_program_path(program))
			die(EXIT_SYSTEM, "missing-dependency", "%s",
			    system_program_advice(program));
}
