# The hash is not in the archive, so that a piece that hashes nothing needs no library for it.
ifeq ($(ACCEL),yes)
SHA256_SOURCE := lib/sha256-nettle.c
SHA256_LIBS := $(call objects,$(SHA256_SOURCE)) -lnettle
else
SHA256_SOURCE := lib/sha256-libmd.c
SHA256_LIBS := $(call objects,$(SHA256_SOURCE)) -lmd
endif

SANITIZER_OBJECTS := $(if $(SANITIZERS),$(call objects,tests/sanitizer-options.c))

LIB_SOURCES := $(filter-out lib/sha256-%,$(wildcard lib/*.c))
$(ARCHIVE): $(call objects,$(LIB_SOURCES))
	rm -f $@
	$(AR) rcsD $@ $^
