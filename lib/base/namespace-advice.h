/* Why namespaces may be refused on this machine, and what to do about it. */
#pragma once

#include <stdbool.h>

/* It may go by variables, so a program that is given none must be told, as container=yes. */
bool in_container(void);
/* Call it before making any: inside, the settings are the new namespace's and not the host's. */
const char *namespace_advice(void);
/* Dies, explaining, if our user namespace lacks that UID:GID. NULL is nobody in particular. */
void require_mapped_user(const char *owner);
