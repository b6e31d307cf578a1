/* The VLM runs ifconfig to do what netns-setup has done already. Only that command is skipped. */
#include <stdlib.h>
#include <string.h>

#include "shims/next.h"

int system(const char *command)
{
	if (command &&
	    strcmp(command,
		"/sbin/ifconfig tun0 10.0.0.1 dstaddr 10.0.0.2 netmask 255.255.255.0") == 0)
		return 0;
	return NEXT(system)(command);
}
