library_sources += engine/passes/wqm/switches.c engine/passes/wqm/switches.h
