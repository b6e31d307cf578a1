PLAYER_SOURCES := $(filter-out script/script-play.c,$(wildcard script/*.c))

$(call program,script,$(LIBEXEC)/script-play,script/script-play.c $(PLAYER_SOURCES),-lcjson $(SHA256_LIBS))
$(call program,script,$(LIBEXEC)/script-replay,$(wildcard script/replay/*.c) $(PLAYER_SOURCES),-lcjson $(SHA256_LIBS))
$(call program,script,$(LIBEXEC)/script-record,$(wildcard script/record/*.c) $(PLAYER_SOURCES),-lcjson $(SHA256_LIBS))
$(call program,script,$(LIBEXEC)/script-suite,$(wildcard script/suite/*.c) script/words.c,-lcjson $(SHA256_LIBS))
$(call page,script,xwitness-script,5)
