#include "lib/command/options.h"

#include "lib/base/memory.h"

#define SESSIONS (~(FOR(SUITE) | FOR(GUEST_WAIT) | FOR(EXPECT)))
#define INPUT (FOR(KEY) | FOR(TYPE) | FOR(MOUSE) | FOR(WINDOW))
#define FORMS (FOR(FILL) | FOR(CHOOSE) | FOR(CHECK) | FOR(MENU))
#define CAMERA (INPUT | FOR(SCREENSHOT) | FOR(WAIT))
#define TARGETED (CAMERA | FOR(WINDOWS) | FOR(CONTROL_WAIT) | FORMS)
#define TIMED                                                                                      \
	(TARGETED | FOR(GUEST_WAIT) | FOR(RELEASE) | FOR(A11Y) | FOR(CONTROLS) | FOR(CLIPBOARD) |  \
	    FOR(PUT) | FOR(GET))
#define RANGE(from, to) .form = WHOLE, .least = (from), .most = (to)

/* clang-format off */
const struct option_row option_rows[] = {
#include "lib/command/options/sessions.def"
#include "lib/command/options/controls.def"
#include "lib/command/options/display.def"
#include "lib/command/options/evidence.def"
	{ "--session", "NAME", SESSIONS, .route = COMMAND_ONLY, .not_in_script = true },
	{ 0 },
};
/* clang-format on */
