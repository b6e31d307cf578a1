/* What the keeper provides for gl-memo.so in the X server's sandbox. */
#pragma once

#define GL_DRIVER "/swrast_dri.so"
#define REAL_GL_DRIVER DRI_DIR GL_DRIVER

/* A file in memory, with the last answer. */
enum { FD_GL_FORMATS = 16 };
