/* What is being written under a hidden name, and must not stay if we end before it is in place. */
#pragma once

/*
 * Leaves a process that removes the file or folder, if it is still there, once we and our children
 * have ended, even by SIGKILL. On exit or a signal to end, we wait for that. Call it once, before
 * confinement.
 */
void draft_guard(const char *path);
