#pragma once

/* Gives up every capability for good, and reads the result back. Dies if any remains. */
void drop_capabilities(void);
/* For root: takes on UID:GID for good, with no other group. Any death signal is kept. */
void become_user(const char *owner);
