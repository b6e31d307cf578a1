ifeq ($(ACCEL),yes)
SHA256_SOURCE := lib/sha256-nettle.c
SHA256_LIBS := -lnettle
else
SHA256_SOURCE := lib/sha256-libmd.c
SHA256_LIBS := -lmd
endif

SANITIZER_OBJECTS := $(if $(SANITIZERS),$(call objects,tests/sanitizer-options.c))

$(ARCHIVE): $(call objects,$(filter-out lib/sha256-%,$(wildcard lib/*.c)) $(SHA256_SOURCE))
	rm -f $@
	$(AR) rcsD $@ $^
