library_sources += engine/passes/builtin.h engine/passes/table.c engine/passes/table.h engine/passes/watcher.h

include engine/passes/kills/local.mk
include engine/passes/wqm/local.mk
include engine/passes/sgpr_copies/local.mk
include engine/passes/scheduler/local.mk
