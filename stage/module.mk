$(call program,stage,$(BIN)/stage-verify,$(wildcard stage/*.c),-lcjson $(SHA256_LIBS))
