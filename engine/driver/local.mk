library_sources += \
  engine/driver/function.c engine/driver/function.h \
  engine/driver/logs.c \
  engine/driver/pipeline.c engine/driver/pipeline.h \
  engine/driver/run.c \
  engine/driver/session.c engine/driver/session.h \
  engine/driver/specs.c engine/driver/specs.h \
  engine/driver/threads.c engine/driver/threads.h \
  engine/driver/timing.c

test_sources += tests/driver/session.c tests/driver/specs.c tests/driver/threads.c

nodist_include_HEADERS = mirflow.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = mirflow.pc
EXTRA_DIST += engine/public.h gen/join-headers.awk
CLEANFILES += mirflow.h

# The library is rebuilt when any of its headers changes.
mirflow.h: engine/public.h gen/join-headers.awk libmirflow.a
	$(AM_V_GEN)$(AWK) -v folders='engine $(srcdir)/engine' -f $(srcdir)/gen/join-headers.awk $< > $@.new && \
	  mv $@.new $@
