# The hash is not in the archive, so that a piece that hashes nothing needs no library for it.
# A program that seldom hashes much takes the small library, which is the quicker to load.
SMALL_SHA256_LIBS := $(call objects,lib/base/sha256-libmd.c) -lmd
ifeq ($(ACCEL),yes)
SHA256_SOURCE := lib/base/sha256-gcrypt.c
SHA256_LIBS := $(call objects,$(SHA256_SOURCE)) -lgcrypt
else
SHA256_SOURCE := lib/base/sha256-libmd.c
SHA256_LIBS := $(SMALL_SHA256_LIBS)
endif

SANITIZER_OBJECTS := $(if $(SANITIZERS),$(call objects,tests/sanitizer-options.c))

# Nor is anything that needs the headers of X. A program lists those parts that it links.
X_LIBS := -lX11-xcb -lX11 -lxcb -lXau
KEY_SOURCES := lib/x11/presses.c
LOOKUP_SOURCES := $(addprefix lib/x11/,scene.c properties.c target.c connection.c dial.c framebuffer.c display.c compound-text.c)
CAMERA_SOURCES := $(LOOKUP_SOURCES) $(addprefix lib/x11/,nodes.c camera.c capture.c picture.c pixels.c ppm.c)
WATCH_SOURCES := $(addprefix lib/x11/,calm.c watch.c stillness.c)

LIB_SOURCES := $(filter-out lib/base/sha256-% lib/x11/%,$(wildcard lib/*/*.c)) \
	$(addprefix lib/x11/,choice.c locator.c locator-wording.c)
$(ARCHIVE): $(call objects,$(LIB_SOURCES))
	rm -f $@
	$(AR) rcsD $@ $^
