/* What the logs show in place of what a start was waiting for. */
#pragma once

#include "launch/keeper/keeper.h"

/* The first few lines of the guest's log that begin as the profile's clues do, each after "; ". */
char *clues_of_guest(const struct keeper *keeper);
/* The same for the frames that the time service has passed over. */
char *clues_of_time_service(const struct keeper *keeper);
