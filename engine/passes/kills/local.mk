library_sources += engine/passes/kills/split.c engine/passes/kills/split.h
