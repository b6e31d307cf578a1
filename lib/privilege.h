#pragma once

/* Gives up every capability for good, and reads the result back. Dies if any remains. */
void drop_capabilities(void);
