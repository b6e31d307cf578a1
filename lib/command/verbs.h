/* The commands of xwitness. With options.c, this is the one description of each. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
enum verb {
	VERB_DOCTOR, VERB_START, VERB_SERVE, VERB_RUN, VERB_STATUS, VERB_LIST, VERB_LOG, VERB_AUDIT,
	VERB_STOP, VERB_PRUNE,
	VERB_WINDOWS, VERB_A11Y, VERB_SCREENSHOT, VERB_WAIT,
	VERB_KEY, VERB_TYPE, VERB_MOUSE, VERB_WINDOW, VERB_RELEASE, VERB_CLIPBOARD,
	VERB_FILL, VERB_CHOOSE, VERB_CHECK, VERB_MENU,
	VERB_PUT, VERB_GET, VERB_EXEC, VERB_WITH,
	VERB_VERIFY, VERB_REPORT, VERB_EXPORT, VERB_CURATE,
	VERB_PLAY, VERB_RECORD, VERB_REPLAY, VERB_SUITE,
	VERB_ACT, VERB_MCP, VERB_PAUSE, VERB_RESUME, VERB_APPROVE, VERB_DENY, VERB_WATCH,
	VERB_TAKEOVER, VERB_HANDBACK,
	/* Only in a script. */
	VERB_EXPECT,
	/* The parts of wait and a11y that guest-wait and xcontrol do. */
	VERB_GUEST_WAIT, VERB_CONTROL_WAIT, VERB_CONTROLS,
	VERBS
};
/* clang-format on */

/* A set of verbs. */
#define FOR(name) (UINT64_C(1) << VERB_##name)
#define ANY_NUMBER SIZE_MAX

struct verb_row {
	const char *name;
	const char *group;   /* begins a group in the list of commands */
	const char *purpose; /* NULL if it is not in that list */
	/* What follows its name in the usage; one form a line. */
	const char *synopsis;
	size_t least, most;	  /* operands */
	size_t command_at;	  /* see struct syntax */
	const char *const *words; /* if set, the first operand is one of these */
	uint64_t also_takes;	  /* the options of these verbs */
	const char *tool;	  /* that has the same options, and does the work */
	const char *program;	  /* in libexec, to which xwitness hands the whole command */
	bool in_script;
	bool passes_status; /* it ends with the status of the program that it runs */
};

extern const struct verb_row verb_rows[VERBS];

/* VERBS if the list of commands has none of that name. */
enum verb verb_named(const char *name);
/* "mouse click" for click, and so on; NULL if no verb takes that word. */
const char *verb_owning(const char *word);
/* For a word that is no command, or is NULL. Handles --help and --version. */
_Noreturn void verb_refuse(const char *word);
