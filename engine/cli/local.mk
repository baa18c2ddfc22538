# What the program and the plugin share.
command_sources += \
  engine/cli/combinations.c engine/cli/combinations.h \
  engine/cli/home.c engine/cli/home.h \
  engine/cli/improve.c engine/cli/improve.h \
  engine/cli/options.c engine/cli/options.h \
  engine/cli/output.c engine/cli/output.h \
  engine/cli/overwrite.c engine/cli/overwrite.h \
  engine/cli/placing.c engine/cli/placing.h \
  engine/cli/progress.c engine/cli/progress.h \
  engine/cli/setup.c engine/cli/setup.h \
  engine/cli/validation.c engine/cli/validation.h

installed_paths = -DMF_INSTALLED_SPECS='"$(pkgdatadir)/specs"' -DMF_INSTALLED_PLUGIN='"$(pkglibdir)"' \
  -DMF_PLUGIN_FROM_PROGRAM='"$(shell realpath -sm --relative-to="$(bindir)" "$(pkglibdir)")"'
engine/cli/home.$(OBJEXT): AM_CPPFLAGS += $(installed_paths)
engine/cli/home.$(OBJEXT): Makefile

bin_PROGRAMS += mirflow
mirflow_SOURCES = \
  engine/cli/builds.c engine/cli/builds.h \
  engine/cli/comparing.c engine/cli/comparing.h \
  engine/cli/heap.c engine/cli/heap.h \
  engine/cli/input.c engine/cli/input.h \
  engine/cli/main.c \
  engine/cli/queries.c engine/cli/queries.h \
  engine/cli/tests.c engine/cli/tests.h
mirflow_LDFLAGS = $(STATIC_LDFLAGS) $(in_order)
mirflow_LDADD = libcommand.a libmirflow.a -lm $(JANSSON_LIBS)

# The program alone, from a fresh tree too.
.PHONY: program
program: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) mirflow$(EXEEXT)

dist_man1_MANS = docs/mirflow.1

test_sources += tests/cli/large_files.c tests/cli/options.c tests/cli/output.c tests/cli/overwrite.c \
  tests/cli/printing.c
