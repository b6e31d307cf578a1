/* For root: acting as another user, given as UID:GID, with no other group. A death signal is kept.
 */
#pragma once

/* For good. */
void become_user(const char *owner);
/* Only towards files, so that root's other processes can still signal us. */
void become_user_for_files(const char *owner);
