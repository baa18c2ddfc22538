library_sources += \
  engine/support/arena.c engine/support/arena.h \
  engine/support/bitset.h \
  engine/support/buffer.c engine/support/buffer.h \
  engine/support/diagnostics.c engine/support/diagnostics.h \
  engine/support/diff.c engine/support/diff.h \
  engine/support/file.c engine/support/file.h \
  engine/support/json.h \
  engine/support/map.c engine/support/map.h \
  engine/support/pasted.c engine/support/pasted.h \
  engine/support/render.c engine/support/render.h \
  engine/support/scan.h \
  engine/support/suggest.c engine/support/suggest.h \
  engine/support/text.h \
  engine/support/vector.c engine/support/vector.h

test_sources += tests/support/containers.c tests/support/diff.c
