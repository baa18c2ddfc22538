# `make fuzz-NAME` runs libFuzzer on tests/fuzz/NAME.c under ASan and UBSan: see "Fuzzing" in docs/limits.md.
# Everything that it makes is in _fuzz/: the inputs that it keeps in NAME.corpus, and each find as NAME-crash-….

FUZZ_CC = clang-22
FUZZ_SECONDS = 600
FUZZ_FLAGS = -std=c17 -O1 -gline-tables-only -pthread -fsanitize=address,undefined -fno-sanitize-recover=all

mir_fuzzers = reader passes executor
spec_fuzzers = spec lsp
fuzzers = $(mir_fuzzers) $(spec_fuzzers)
fuzzer_support = tests/fuzz/harness.c tests/fuzz/harness.h tests/fuzz/mutator.c
fuzzed_sources = $(library_sources) $(library_generated) $(builtin_passes) $(testing_sources) $(lsp_sources) \
  engine/lsp/pages.c $(fuzzer_support)
fuzzed_objects = $(patsubst %.c,_fuzz/%.o,$(filter %.c,$(fuzzed_sources)))

# Tracing comparisons would cost a third of the time, and the mutator knows the words of the input already.
_fuzz/%.o: %.c | $(BUILT_SOURCES)
	$(AM_V_CC)$(MKDIR_P) $(@D) && \
	  $(FUZZ_CC) $(DEFS) $(AM_CPPFLAGS) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp \
	  -fsanitize-coverage-ignorelist=$(srcdir)/tests/fuzz/unguided.txt -MMD -MP -c -o $@ $<

$(fuzzers:%=_fuzz/%): _fuzz/%: _fuzz/tests/fuzz/%.o $(fuzzed_objects)
	$(AM_V_CCLD)$(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer -o $@ $^ $(JANSSON_LIBS) $(LIBS)

$(fuzzers:%=fuzz-%): fuzz-%: _fuzz/%
	$(MKDIR_P) $<.corpus
	find $(srcdir)/tests $(srcdir)/specs $(srcdir)/examples -name '*.$(if $(filter $(mir_fuzzers),$*),mir,spec)' \
	  -exec awk -v corpus=$<.corpus -f $(srcdir)/tests/fuzz/seeds.awk {} +
	test $* != lsp || cp $(srcdir)/tests/fuzz/session.jsonl $<.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=60 -entropic_scale_per_exec_time=1 \
	  -print_final_stats=1 -artifact_prefix=$<- $<.corpus

$(eval -include $(fuzzed_objects:.o=.d) $(fuzzers:%=_fuzz/tests/fuzz/%.d))

clean-local:
	rm -rf _fuzz

EXTRA_DIST += $(fuzzer_support) $(fuzzers:%=tests/fuzz/%.c) tests/fuzz/seeds.awk tests/fuzz/session.jsonl \
  tests/fuzz/unguided.txt
