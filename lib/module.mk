ifeq ($(ACCEL),yes)
SHA256_SOURCE := lib/sha256-nettle.c
SHA256_LIBS := -lnettle
else
SHA256_SOURCE := lib/sha256-libmd.c
SHA256_LIBS := -lmd
endif

SANITIZER_OBJECTS := $(if $(SANITIZERS),$(call objects,tests/sanitizer-options.c))

LIB_SOURCES := $(filter-out lib/sha256-%,$(wildcard lib/*.c)) $(SHA256_SOURCE)
$(ARCHIVE): $(call objects,$(LIB_SOURCES))
	rm -f $@
	$(AR) rcsD $@ $^
