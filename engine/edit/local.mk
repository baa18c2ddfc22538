library_sources += \
  engine/edit/ancestors.c \
  engine/edit/blocks.c engine/edit/blocks.h \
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
  engine/edit/live_ranges.c engine/edit/live_ranges.h \
  engine/edit/make.c \
  engine/edit/memory_operands.c engine/edit/memory_operands.h \
  engine/edit/open_bundles.c engine/edit/open_bundles.h \
  engine/edit/pending.h \
  engine/edit/reencoding.c \
  engine/edit/relocations.c \
  engine/edit/repair_liveness.c engine/edit/repair_liveness.h \
  engine/edit/replace.c \
  engine/edit/touches.c \
  engine/edit/update_cfg.c

test_sources += \
  tests/edit/blocks.c \
  tests/edit/change.c \
  tests/edit/clauses.c tests/edit/clauses.h \
  tests/edit/lanes.c \
  tests/edit/memory.c \
  tests/edit/state.c
