library_sources += \
  engine/analysis/access_trees.c engine/analysis/access_trees.h \
  engine/analysis/accesses.c engine/analysis/accesses.h \
  engine/analysis/active_lanes.c engine/analysis/active_lanes.h \
  engine/analysis/alias.c engine/analysis/alias.h engine/analysis/footprint.c \
  engine/analysis/budget.c engine/analysis/budget.h \
  engine/analysis/cfg.c engine/analysis/cfg.h \
  engine/analysis/def_use.c \
  engine/analysis/effects.c engine/analysis/effects.h \
  engine/analysis/exec_flow.c \
  engine/analysis/flow.h \
  engine/analysis/graph.c engine/analysis/graph.h \
  engine/analysis/lane_sets.c engine/analysis/lane_sets.h \
  engine/analysis/live_regs.c \
  engine/analysis/liveness.c engine/analysis/liveness.h \
  engine/analysis/loops.c \
  engine/analysis/masks.c engine/analysis/masks.h \
  engine/analysis/origins.c engine/analysis/origins.h \
  engine/analysis/pressure.c engine/analysis/pressure.h \
  engine/analysis/ranges.c engine/analysis/ranges.h \
  engine/analysis/reaching.c engine/analysis/reaching.h \
  engine/analysis/state.c engine/analysis/state.h \
  engine/analysis/values.c engine/analysis/values.h

test_sources += \
  tests/analysis/cfg.c \
  tests/analysis/effects.c \
  tests/analysis/naive.c tests/analysis/naive.h \
  tests/analysis/random_function.c tests/analysis/random_function.h \
  tests/analysis/values.c
