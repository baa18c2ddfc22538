library_sources += \
  engine/edit/ancestors.c \
  engine/edit/blocks.c engine/edit/blocks.h \
  engine/edit/books.c engine/edit/books.h \
  engine/edit/bundles.c engine/edit/bundles.h \
  engine/edit/by_name.c engine/edit/by_name.h \
  engine/edit/change.c engine/edit/change.h \
  engine/edit/check_clobbers.c \
  engine/edit/check_effects.c \
  engine/edit/check_fit.c \
  engine/edit/check_lanes.c \
  engine/edit/check_legal.c \
  engine/edit/check_reads.c \
  engine/edit/check_state.c \
  engine/edit/check_substitutes.c \
  engine/edit/check_writes.c \
  engine/edit/deferral.h \
  engine/edit/make.c \
  engine/edit/memory_operands.c engine/edit/memory_operands.h \
  engine/edit/open_bundles.c engine/edit/open_bundles.h \
  engine/edit/plan.h \
  engine/edit/reencoding.c \
  engine/edit/refresh.c engine/edit/refresh.h \
  engine/edit/relocations.c \
  engine/edit/replace.c \
  engine/edit/settle.c \
  engine/edit/touches.c

test_sources += \
  tests/edit/blocks.c \
  tests/edit/change.c \
  tests/edit/clauses.c tests/edit/clauses.h \
  tests/edit/lanes.c \
  tests/edit/memory.c \
  tests/edit/state.c
