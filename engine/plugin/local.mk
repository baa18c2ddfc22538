plugin_sources = \
  engine/plugin/analyses.h \
  engine/plugin/apply.h \
  engine/plugin/bridge.h \
  engine/plugin/deferred.h \
  engine/plugin/diff.c engine/plugin/diff.h \
  engine/plugin/edits.h \
  engine/plugin/lost_state.h \
  engine/plugin/messages.c \
  engine/plugin/names.h \
  engine/plugin/pipeline.h \
  engine/plugin/plugin.c \
  engine/plugin/print.h \
  engine/plugin/resume.h \
  engine/plugin/reveal.h \
  engine/plugin/session.h \
  engine/plugin/site.c \
  engine/plugin/state.h

plugin_cpp_sources = \
  engine/plugin/analyses.cpp \
  engine/plugin/apply.cpp \
  engine/plugin/deferred.cpp \
  engine/plugin/entry.cpp \
  engine/plugin/lost_state.cpp \
  engine/plugin/names.cpp \
  engine/plugin/pass.cpp \
  engine/plugin/pipeline.cpp \
  engine/plugin/print.cpp \
  engine/plugin/print_body.cpp \
  engine/plugin/resume.cpp \
  engine/plugin/session.cpp

EXTRA_DIST += $(plugin_cpp_sources)
CLEANFILES += engine/plugin/UnifiedSource.cpp
engine/plugin/UnifiedSource.cpp: engine/plugin/local.mk
	$(call unify,$(plugin_cpp_sources))

if PLUGIN
pluginexecdir = $(pkglibdir)
pluginexec_PROGRAMS = mirflow-plugin.so
endif
mirflow_plugin_so_SOURCES = $(plugin_sources)
nodist_mirflow_plugin_so_SOURCES = engine/plugin/UnifiedSource.cpp
mirflow_plugin_so_LDADD = libcommand.a libmirflow.a -lm
# It is not linked to LLVM's library, so that a compiler with its own copy of LLVM cannot end up with two.
mirflow_plugin_so_LDFLAGS = -shared -Wl,--version-script=$(srcdir)/engine/plugin/exports.map $(in_order)
EXTRA_mirflow_plugin_so_DEPENDENCIES = engine/plugin/exports.map
EXTRA_DIST += engine/plugin/exports.map

# The installed program finds the installed plugin, from any folder, and llc can load it.
.PHONY: installcheck-plugin
installcheck-plugin:
if PLUGIN
	cd / && "$(bindir)/mirflow" -print-plugin | grep -Fx "$$(realpath "$(pkglibdir)")/mirflow-plugin.so"
	cd / && "$(bindir)/mirflow" -compile "$(pkgdatadir)/examples/shader.ll" -replace=si-wqm=wqm.spec | grep s_wqm
endif

AM_CXXFLAGS = -std=c++17 -pthread -fno-exceptions -fno-rtti -DNDEBUG $(shareable) $(warnings) $(LLVM_CPPFLAGS)

test_sources += tests/plugin/edits.c tests/plugin/launcher.c
