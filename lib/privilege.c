#include "lib/privilege.h"

#include <sys/capability.h>
#include <sys/prctl.h>

#include "lib/die.h"

void drop_capabilities(void)
{
	cap_t none = cap_init();

	/* Without no_new_privs, uid 0 would get them all back at its next exec. */
	if (!none || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 || cap_set_proc(none) < 0)
		die_system("cannot drop capabilities");
	cap_t held = cap_get_proc();

	if (!held || cap_compare(held, none) != 0)
		die(EXIT_SYSTEM, "system", "capabilities remain after they were dropped");
	cap_free(held);
	cap_free(none);
}
