# The library's boundary: two headers, and a shared library that exports the functions of the first.

public_parts = engine/public/externs.h engine/public/inspect.h engine/public/session.h engine/public/types.h
library_sources += $(public_parts)

nodist_include_HEADERS = mirflow.h mirflow-tables.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = mirflow.pc
EXTRA_DIST += engine/public/mirflow.h.in engine/public/mirflow-tables.h.in gen/join-headers.awk
CLEANFILES += $(nodist_include_HEADERS) libmirflow.map

mirflow.h: $(public_parts)
mirflow-tables.h: engine/spec/program.h engine/spec/types.h
$(nodist_include_HEADERS): %: engine/public/%.in gen/join-headers.awk engine/target/names.h configure.ac
	$(AM_V_GEN)$(AWK) -v version=$(VERSION) -v engine=$(srcdir)/engine -v names=engine/target/names.h \
	  -f $(srcdir)/gen/join-headers.awk $(srcdir)/engine/public/$@.in > $@.new && mv $@.new $@

libmirflow.map: mirflow.h
	$(AM_V_GEN){ echo '{ global:'; sed -n '/^static/d; s/^[a-z].*[ *]\(mf_[a-z_]*\)(.*/  \1;/p' $<; \
	  echo 'local: *; };'; } > $@

# It is linked from the objects of libmirflow.a; libtool would compile them all again. Until 1.0, each minor
# version has an ABI of its own.
soname = libmirflow.so.$(basename $(VERSION))
noinst_PROGRAMS += libmirflow.so
libmirflow_so_SOURCES = engine/driver/inspect.c engine/driver/session.c
libmirflow_so_LDADD = libmirflow.a -lm
libmirflow_so_LDFLAGS = -shared -Wl,-soname,$(soname) -Wl,--version-script=libmirflow.map
EXTRA_libmirflow_so_DEPENDENCIES = libmirflow.map

install-exec-local: libmirflow.so
	$(INSTALL_PROGRAM) -D libmirflow.so "$(DESTDIR)$(libdir)/libmirflow.so.$(VERSION)"
	ln -sf libmirflow.so.$(VERSION) "$(DESTDIR)$(libdir)/$(soname)"
	ln -sf $(soname) "$(DESTDIR)$(libdir)/libmirflow.so"

.PHONY: uninstall-library installcheck-library
uninstall-local: uninstall-library
uninstall-library:
	for name in libmirflow.so $(soname) libmirflow.so.$(VERSION); do rm -f "$(DESTDIR)$(libdir)/$$name"; done

test_sources += tests/library/exports.c tests/library/session.c
tests/library/session.$(OBJEXT): $(nodist_include_HEADERS)
EXTRA_DIST += tests/library/installed.sh tests/library/host.c tests/library/halve.spec

installcheck-library:
	CC='$(CC) $(CFLAGS) $(LDFLAGS)' CXX='$(CXX) $(LDFLAGS)' WERROR='$(WERROR)' MIRFLOW='$(bindir)/mirflow' \
	  PKG_CONFIG='$(PKG_CONFIG)' PKG_CONFIG_PATH='$(pkgconfigdir)' $(SHELL) $(srcdir)/tests/library/installed.sh
