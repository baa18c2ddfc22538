test_sources += \
  tests/harness/browser.c tests/harness/browser.h \
  tests/harness/file_tests.c \
  tests/harness/fixture.c tests/harness/fixture.h \
  tests/harness/queries.c tests/harness/queries.h \
  tests/harness/random.h \
  tests/harness/shell.c tests/harness/shell.h \
  tests/manual/examples.c tests/manual/vocabulary.c
EXTRA_DIST += tests/files

# Only this file knows the paths, so the others compile to the same object in every build tree.
test_paths = -DMF_SOURCE_ROOT='"$(abs_top_srcdir)"' -DMF_BUILD_ROOT='"$(abs_top_builddir)"'
tests/harness/shell.$(OBJEXT): AM_CPPFLAGS += $(test_paths)

# make check-files FILES='wqm/*' runs those file tests alone, and UPDATE=1 rewrites what they expect.
.PHONY: check-files
check-files: all tests/unit
	tests/unit --filter 'files/*'

include tests/fuzz/local.mk
include tests/llc/local.mk
include tests/wave/local.mk
