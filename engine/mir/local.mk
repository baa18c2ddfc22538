mir_scanners = grammar/mir_body.c grammar/mir_llvm.c grammar/mir_yaml.c

library_sources += $(mir_scanners) \
  engine/mir/access.c engine/mir/access.h \
  engine/mir/alias_metadata.c \
  engine/mir/defaults.c \
  engine/mir/embedded.c engine/mir/embedded.h \
  engine/mir/envelope.h \
  engine/mir/foreign.c \
  engine/mir/globals.c engine/mir/globals.h \
  engine/mir/implied.c \
  engine/mir/memory.h \
  engine/mir/mir.h \
  engine/mir/module.c engine/mir/module.h \
  engine/mir/numbering.c \
  engine/mir/pointers.c \
  engine/mir/print.c engine/mir/print_body.c engine/mir/print_inst.c engine/mir/printer.h \
  engine/mir/read_body.c engine/mir/read_function.c engine/mir/read_inst.c engine/mir/read_operand.c \
  engine/mir/read_registers.c engine/mir/reader.c engine/mir/reader.h \
  engine/mir/spell.c engine/mir/spell.h \
  engine/mir/stack.c \
  engine/mir/tokens.h \
  engine/mir/triple.c \
  engine/mir/yaml.c engine/mir/yaml.h engine/mir/yaml_print.c

EXTRA_DIST += $(mir_scanners:.c=.re)
MAINTAINERCLEANFILES += $(mir_scanners)

test_sources += tests/mir/bodies.c tests/mir/files.c tests/mir/memory.c tests/mir/text.c tests/mir/text.h
