$(call program,timed,$(BIN)/rfc868d,$(wildcard timed/*.c),-lcjson $(SHA256_LIBS))
