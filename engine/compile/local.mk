# These start other programs, so they are part of the command and not of the library.
command_sources += \
  engine/compile/channel.c engine/compile/channel.h \
  engine/compile/compile.c engine/compile/compile.h \
  engine/compile/launch.c engine/compile/launch.h \
  engine/compile/llvm.c engine/compile/llvm.h \
  engine/compile/places.c engine/compile/places.h \
  engine/compile/restore.c engine/compile/restore.h \
  engine/compile/stand_ins.h \
  engine/compile/tool.c engine/compile/tool.h

test_sources += tests/compile/compile.c tests/compile/improve.c tests/compile/resume.c
