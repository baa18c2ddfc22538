# One non-recursive Makefile. Each folder's local.mk adds its files to these lists.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/engine -I$(srcdir) -Iengine $(JANSSON_CFLAGS)
warnings = -Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings $(WERROR)
# The same objects go into the program and into the plugin, which exports none of their names.
shareable = -fPIC -fno-semantic-interposition
AM_CFLAGS = -std=c17 -pthread $(shareable) $(warnings) -Wstrict-prototypes -Wmissing-prototypes

library_sources =
library_generated =
command_sources =
test_sources =

bin_PROGRAMS =
noinst_PROGRAMS =
BUILT_SOURCES =
CLEANFILES = $(library_generated) $(builtin_passes)
MAINTAINERCLEANFILES =
EXTRA_DIST = .clang-format .clang-tidy CHANGELOG.md LICENSE README.md docs quickstart $(shared_files)
TESTS = tests/unit

lib_LIBRARIES = libmirflow.a
libmirflow_a_SOURCES = $(library_sources)
nodist_libmirflow_a_SOURCES = $(library_generated) $(builtin_passes)

# The same objects without the built-in passes, for the program that generates those.
noinst_LIBRARIES = libbootstrap.a
libbootstrap_a_SOURCES = $(library_sources)
nodist_libbootstrap_a_SOURCES = $(library_generated)

# What the program and the plugin hold besides the library.
noinst_LIBRARIES += libcommand.a
libcommand_a_SOURCES = $(command_sources)

check_PROGRAMS = tests/unit
tests_unit_SOURCES = $(test_sources)
tests_unit_LDADD = libcommand.a libmirflow.a -lm $(JANSSON_LIBS) $(CRITERION_LIBS)

SUFFIXES = .re
.re.c:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(RE2C) -W -Werror --no-generation-date -i -o $@ $<

include engine/public/local.mk
include engine/support/local.mk
include engine/target/local.mk
include engine/ir/local.mk
include engine/mir/local.mk
include engine/analysis/local.mk
include engine/edit/local.mk
include engine/builtins/local.mk
include engine/spec/local.mk
include engine/solver/local.mk
include engine/verify/local.mk
include engine/passes/local.mk
include engine/execute/local.mk
include engine/validate/local.mk
include engine/explain/local.mk
include engine/driver/local.mk
include engine/testing/local.mk
include engine/compile/local.mk
include engine/compare/local.mk
include engine/lsp/local.mk
include engine/cli/local.mk
include engine/plugin/local.mk
include specs/local.mk
include bench/local.mk
include examples/local.mk
include tests/local.mk

# The specs, the examples, the editors' files and the manual are installed as whole folders, so that no list can
# fall behind.
shared_files = $(shell cd $(srcdir) && find specs examples editors -type f ! -name local.mk ! -name '*.pyc')
manual_files = README.md LICENSE NOTICE $(shell cd $(srcdir) && find docs -type f ! -name '*.1')

install-data-local:
	for file in $(shared_files); do $(INSTALL_DATA) -D $(srcdir)/$$file "$(DESTDIR)$(pkgdatadir)/$$file" || exit; done
	for file in $(manual_files); do $(INSTALL_DATA) -D $(srcdir)/$$file "$(DESTDIR)$(docdir)/$$file" || exit; done

uninstall-local:
	for file in $(shared_files); do rm -f "$(DESTDIR)$(pkgdatadir)/$$file"; done
	for file in $(manual_files); do rm -f "$(DESTDIR)$(docdir)/$$file"; done

# clang-tidy on each source under version control, so that `make -j tidy` shares them out.
.PHONY: tidy
tidy: $(BUILT_SOURCES) $(nodist_include_HEADERS)
	$(MAKE) $(AM_MAKEFLAGS) --keep-going $(addprefix tidy/,$(shell git -C $(srcdir) ls-files '*.c' '*.cpp'))

tidy/%.cpp:
	clang-tidy --quiet $(srcdir)/$*.cpp -- -std=c++17 $(DEFS) $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)

tidy/%.c:
	clang-tidy --quiet $(srcdir)/$*.c -- -std=c17 -I. $(DEFS) $(AM_CPPFLAGS) $(installed_paths) $(test_paths)

distclean-local:
	test ! -L specs || rm specs
