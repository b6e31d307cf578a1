# Each folder's module.mk declares its programs with the two macros below.

VERSION := 0.2.0
PIECES := stage record xinput xshot trace netns timed shims launch cli script agent

PREFIX ?= /usr/local
BUILD ?= build
# Debian keeps execline's programs off PATH.
EXECLINE_DIR ?= $(patsubst %/,%,$(dir $(firstword $(wildcard /usr/lib/execline/bin/execlineb) \
	$(shell command -v execlineb) /usr/lib/execline/bin/execlineb)))
# Where the X server finds Mesa's drivers.
DRI_DIR ?= $(shell pkg-config --variable=dridriverdir dri)
# no: hash with libmd and compress with libpng, instead of libgcrypt and ISA-L; and use no SSSE3.
ACCEL ?= yes
WERROR ?= no
SANITIZE ?= no
# 1: print each command, instead of a short line for each file.
V ?= 0

CFLAGS ?= -O2 -D_FORTIFY_SOURCE=2
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla -Wundef \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings $(if $(filter yes,$(WERROR)),-Werror)
SANITIZERS := $(if $(filter yes,$(SANITIZE)),-g1 -fsanitize=address -fsanitize=undefined \
	-fno-sanitize-recover=all -U_FORTIFY_SOURCE)
LANGUAGE := -std=c11 -I. -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -DEXECLINE_DIR='"$(EXECLINE_DIR)"' \
	-DDRI_DIR='"$(DRI_DIR)"' $(if $(filter yes,$(ACCEL)),-DACCELERATE)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fPIE -fstack-protector-strong -fstack-clash-protection \
	-ffunction-sections -fdata-sections '-ffile-prefix-map=$(CURDIR)=.' $(CPPFLAGS) $(CFLAGS) $(SANITIZERS)
LINK = $(CC) -pie -Wl,-z,relro,-z,now,--as-needed,--gc-sections $(CFLAGS) $(SANITIZERS) $(LDFLAGS)

BIN := bin
LIBEXEC := libexec/xwitness
ARCHIVE := $(BUILD)/obj/libxwitness.a
# Other people's headers are not held to our warnings.
system_includes = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $1))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)
# A sandbox started by root runs under another uid, which must reach these whatever the umask.
make_folder = umask 022 && mkdir -p $(@D)

# $(call announce,WHAT,FILE), in a recipe. make -s prints neither this nor the command.
ifneq ($(V),1)
.SILENT:
announce = $(if $(findstring s,$(firstword -$(MAKEFLAGS))),,$(info $() $() $1 $2))
endif

all:

# $(call product,PIECE,PATH,MODE): PATH, relative to $(BUILD) and to $(PREFIX), belongs to PIECE.
define product
all $1: $(BUILD)/$2
install: install-$1
install-$1: install/$2
uninstall: uninstall-$1
uninstall-$1: uninstall/$2
uninstall/$2:
	$$(call announce,REMOVE,$$(DESTDIR)$$(PREFIX)/$2)
	rm -f '$$(DESTDIR)$$(PREFIX)/$2'
install/$2: $(BUILD)/$2
	$$(call announce,INSTALL,$$(DESTDIR)$$(PREFIX)/$2)
	install -D -m $3 $$< '$$(DESTDIR)$$(PREFIX)/$2'
.PHONY: $1 install-$1 install/$2 uninstall-$1 uninstall/$2
endef

# $(call executable,PATH,SOURCES,LIBRARIES): a library may come with an object of ours that wraps it.
define executable
$(BUILD)/$1: $(call objects,$2) $(filter %.o,$3) $(ARCHIVE) $(SANITIZER_OBJECTS)
	@$$(make_folder)
	$$(call announce,LINK,$$@)
	$$(LINK) -o $$@ $$^ $(filter-out %.o,$3)
	@chmod 755 $$@
endef

# $(call program,PIECE,PATH,SOURCES,LIBRARIES): a program and its manual page.
program = $(eval $(call executable,$2,$3,$4))$(eval $(call product,$1,$2,755))$(call \
	page,$1,$(notdir $2),$(if $(filter $(BIN)/%,$2),1,8))
# $(call page,PIECE,NAME,SECTION)
page = $(eval $(call product,$1,share/man/man$3/$2.$3,644))$(eval \
	$(BUILD)/share/man/man$3/$2.$3: doc/man/$2.$3 ; @$$(make_folder) && install -m 644 $$< $$@)
# $(call data,PIECE,SOURCE,PATH below share/xwitness)
data = $(eval $(call product,$1,share/xwitness/$3,644))$(eval \
	$(BUILD)/share/xwitness/$3: $2 ; @$$(make_folder) && install -m 644 $$< $$@)

include $(wildcard $(addsuffix /module.mk,lib $(PIECES) tests tests/real))

$(BUILD)/obj/%.o: %.c $(BUILD)/obj/settings
	@$(make_folder)
	$(call announce,CC,$<)
	$(COMPILE) $(INCLUDES) -MMD -MP -c -o $@ $<

# Rewritten only when a setting changes, which then rebuilds everything.
SETTINGS = $(subst ','\'',$(COMPILE) $(LINK) $(ACCEL))
$(BUILD)/obj/settings: $(filter deps,$(MAKECMDGOALS)) force
	@$(make_folder)
	@echo '$(SETTINGS)' | cmp -s - $@ || echo '$(SETTINGS)' >$@

deps:
	@tests/install-packages $(if $(filter $(PIECES:%=check-%),$(MAKECMDGOALS)),check) \
		$(filter check lint receipt stress fuzz bench check-shipping check-programs check-debian13 check-arm64,$(MAKECMDGOALS))

demo: all
	@PATH='$(abspath $(BUILD))/bin':"$$PATH" doc/examples/demo

# Only our own folders go, and only once they are empty.
uninstall:
	for folder in $(LIBEXEC) lib/xwitness share/xwitness; do \
		folder='$(DESTDIR)$(PREFIX)'/$$folder; \
		[ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; \
	done

# Of the last commit. The same commit always gives the same bytes.
dist:
	@mkdir -p '$(BUILD)'
	$(call announce,ARCHIVE,$(BUILD)/xwitness-$(VERSION).tar.gz)
	git archive --prefix=xwitness-$(VERSION)/ --output='$(BUILD)/xwitness-$(VERSION).tar.gz' HEAD

clean:
	rm -rf '$(BUILD)'

.PHONY: all clean demo deps dist force install uninstall
.DELETE_ON_ERROR:

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
