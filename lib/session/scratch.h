/* A session's places, as a program sees them once it has joined the namespaces. */
#pragma once

#define SCRATCH "/tmp/xwitness"
#define SCRATCH_PROGRAMS SCRATCH "/programs"
#define SCRATCH_BUS SCRATCH "/bus"
#define SCRATCH_CONTROLS SCRATCH "/controls"
#define SCRATCH_VNC SCRATCH "/vnc"
#define SCRATCH_COOKIE SCRATCH "/Xauthority"
#define SCRATCH_GUEST_COOKIE SCRATCH "/guest-cookie"
/* The keeper's socket, for requests to run a program in the guest's sandbox. */
#define SCRATCH_SPAWN SCRATCH "/spawn"
#define SESSION_X_SOCKET "/tmp/.X11-unix/X0"
/* The server's screens, a file for each number, and the variable that tells a tool of the folder.
 */
#define SCRATCH_SCREENS SCRATCH "/screens"
#define SCREEN_FILE "Xvfb_screen%d"
#define SCREENS_VARIABLE "XWITNESS_SCREENS"
#define JOINED_ENVIRONMENT                                                                         \
	"DISPLAY=:0", "XAUTHORITY=" SCRATCH_COOKIE, "PATH=" SCRATCH_PROGRAMS,                      \
	    SCREENS_VARIABLE "=" SCRATCH_SCREENS
