# These start other programs, so they are part of mirflow and not of the library.
compile_sources = \
  engine/compile/abi.c engine/compile/abi.h \
  engine/compile/compile.c engine/compile/compile.h \
  engine/compile/llvm.c engine/compile/llvm.h \
  engine/compile/restore.c engine/compile/restore.h \
  engine/compile/route.c engine/compile/route.h \
  engine/compile/tool.c engine/compile/tool.h

noinst_LIBRARIES += libcompile.a
libcompile_a_SOURCES = $(compile_sources)

test_sources += tests/compile/compile.c tests/compile/route.c
