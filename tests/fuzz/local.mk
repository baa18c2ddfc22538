# make fuzz-reader, fuzz-spec or fuzz-passes: libFuzzer under ASan and UBSan, seeded with the project's own files.
# Everything that they make is in _fuzz/: the inputs that they keep in NAME.corpus, and each find as NAME-crash-….

FUZZ_CC = clang-22
FUZZ_SECONDS = 600
FUZZ_FLAGS = -std=c17 -O1 -g -pthread -fsanitize=address,undefined -fno-sanitize-recover=all

fuzzers = reader spec passes
fuzzed_sources = $(libmirflow_a_SOURCES) $(nodist_libmirflow_a_SOURCES) tests/fuzz/harness.c
fuzzed_objects = $(patsubst %.c,_fuzz/%.o,$(filter %.c,$(fuzzed_sources)))

_fuzz/%.o: %.c | $(BUILT_SOURCES)
	$(AM_V_CC)$(MKDIR_P) $(@D) && \
	  $(FUZZ_CC) $(AM_CPPFLAGS) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link \
	  -fsanitize-coverage-ignorelist=$(srcdir)/tests/fuzz/unguided.txt -MMD -MP -c -o $@ $<

$(fuzzers:%=_fuzz/%): _fuzz/%: _fuzz/tests/fuzz/%.o $(fuzzed_objects)
	$(AM_V_CCLD)$(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

$(fuzzers:%=fuzz-%): fuzz-%: _fuzz/%
	$(MKDIR_P) $<.corpus
	find $(srcdir)/tests $(srcdir)/specs -name '*.$(if $(filter spec,$*),spec,mir)' -exec cp {} $<.corpus ';'
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=20 -artifact_prefix=$<- $<.corpus

$(eval -include $(fuzzed_objects:.o=.d))

clean-local:
	rm -rf _fuzz

EXTRA_DIST += tests/fuzz/harness.c tests/fuzz/harness.h tests/fuzz/passes.c tests/fuzz/reader.c tests/fuzz/spec.c \
  tests/fuzz/unguided.txt
