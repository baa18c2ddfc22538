bin_PROGRAMS += mirflow
mirflow_SOURCES = \
  engine/cli/describe.c engine/cli/describe.h \
  engine/cli/heap.c engine/cli/heap.h \
  engine/cli/main.c \
  engine/cli/options.c engine/cli/options.h \
  engine/cli/output.c engine/cli/output.h \
  engine/cli/overwrite.c engine/cli/overwrite.h \
  engine/cli/plan.c engine/cli/plan.h \
  engine/cli/queries.c engine/cli/queries.h \
  engine/cli/setup.c engine/cli/setup.h
mirflow_CPPFLAGS = $(AM_CPPFLAGS) -DMF_INSTALLED_SPECS='"$(pkgdatadir)/specs"'
mirflow_LDFLAGS = $(STATIC_LDFLAGS)
mirflow_LDADD = libcompile.a libmirflow.a

dist_man1_MANS = docs/mirflow.1

test_sources += tests/cli/options.c tests/cli/output.c tests/cli/overwrite.c
