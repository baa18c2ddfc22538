# One non-recursive Makefile. Each folder's local.mk adds its files to these lists.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/engine -I$(srcdir) -Iengine
AM_CFLAGS = -std=c17 -pthread -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
  -Wformat=2 -Wundef -Wvla -Wwrite-strings $(WERROR)

# The core compiles specs, so the generator of the built-in passes links it alone.
core_sources =
core_generated =
library_sources =
library_generated =
test_sources =

bin_PROGRAMS =
noinst_PROGRAMS =
BUILT_SOURCES =
CLEANFILES = $(core_generated) $(library_generated)
MAINTAINERCLEANFILES =
EXTRA_DIST = docs
TESTS = tests/unit

noinst_LIBRARIES = libcore.a
libcore_a_SOURCES = $(core_sources)
nodist_libcore_a_SOURCES = $(core_generated)

lib_LIBRARIES = libmirflow.a
libmirflow_a_SOURCES = $(core_sources) $(library_sources)
nodist_libmirflow_a_SOURCES = $(core_generated) $(library_generated)

check_PROGRAMS = tests/unit
tests_unit_SOURCES = $(test_sources)
tests_unit_LDADD = libcompile.a libmirflow.a libpending.a $(CRITERION_LIBS)

SUFFIXES = .re
.re.c:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(RE2C) -W -Werror --no-generation-date -i -o $@ $<

include engine/support/local.mk
include engine/target/local.mk
include engine/ir/local.mk
include engine/mir/local.mk
include engine/analysis/local.mk
include engine/edit/local.mk
include engine/spec/local.mk
include engine/solver/local.mk
include engine/verify/local.mk
include engine/passes/local.mk
include engine/driver/local.mk
include engine/compile/local.mk
include engine/cli/local.mk
include examples/local.mk
include tests/local.mk
