library_sources += \
  engine/passes/scheduler/allocation.c engine/passes/scheduler/allocation.h \
  engine/passes/scheduler/check.c \
  engine/passes/scheduler/choice.c \
  engine/passes/scheduler/commit.c engine/passes/scheduler/commit.h \
  engine/passes/scheduler/cheap.c engine/passes/scheduler/remat.c engine/passes/scheduler/remat.h \
  engine/passes/scheduler/cost.c engine/passes/scheduler/cost.h \
  engine/passes/scheduler/directives.c \
  engine/passes/scheduler/forecast.c engine/passes/scheduler/forecast.h \
  engine/passes/scheduler/graph.h \
  engine/passes/scheduler/groups.c engine/passes/scheduler/groups.h \
  engine/passes/scheduler/links.c \
  engine/passes/scheduler/list.c engine/passes/scheduler/list.h \
  engine/passes/scheduler/machine.c engine/passes/scheduler/machine.h \
  engine/passes/scheduler/memory.c \
  engine/passes/scheduler/occupancy.c \
  engine/passes/scheduler/schedule.c engine/passes/scheduler/schedule.h \
  engine/passes/scheduler/region.h \
  engine/passes/scheduler/regions.c \
  engine/passes/scheduler/registers.c \
  engine/passes/scheduler/report.c engine/passes/scheduler/report.h \
  engine/passes/scheduler/scheduler.c engine/passes/scheduler/scheduler.h \
  engine/passes/scheduler/search.c engine/passes/scheduler/search.h \
  engine/passes/scheduler/state.h \
  engine/passes/scheduler/steering.c

test_sources += tests/scheduler/allocation.c tests/scheduler/limits.c tests/scheduler/orders.c tests/scheduler/random.c
