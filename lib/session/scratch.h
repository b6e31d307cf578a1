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
#define JOINED_ENVIRONMENT "DISPLAY=:0", "XAUTHORITY=" SCRATCH_COOKIE, "PATH=" SCRATCH_PROGRAMS
