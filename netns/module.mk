$(call program,netns,$(BIN)/netns-setup,$(wildcard netns/*.c),-lcjson -lcap)
