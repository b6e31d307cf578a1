$(call program,timed,$(BIN)/rfc868d,$(wildcard timed/*.c),-lcjson -lcap $(SHA256_LIBS))
