noinst_PROGRAMS += gen/generate-target
gen_generate_target_SOURCES = \
  gen/target/arrays.c \
  gen/target/classes.c \
  gen/target/encodings.c \
  gen/target/generator.h \
  gen/target/main.c \
  gen/target/names.c \
  gen/target/opcodes.c \
  gen/target/processors.c \
  gen/target/registers.c \
  gen/target/statements.c \
  engine/support/arena.c engine/support/vector.c \
  engine/support/buffer.c \
  engine/support/diagnostics.c \
  engine/support/file.c \
  engine/support/map.c \
  engine/support/render.c

# Each file uses the names of those before it.
target_facts = \
  $(srcdir)/gen/facts/registers.txt \
  $(srcdir)/gen/facts/classes.txt \
  $(srcdir)/gen/facts/schedules.txt \
  $(srcdir)/gen/facts/processors.txt \
  $(srcdir)/gen/facts/vocabulary.txt \
  $(srcdir)/gen/facts/encodings.txt \
  $(srcdir)/gen/facts/pseudos.txt \
  $(srcdir)/gen/facts/encoded.txt \
  $(srcdir)/gen/facts/maps.txt

EXTRA_DIST += $(target_facts) NOTICE
library_generated += engine/target/names.h engine/target/tables.c
BUILT_SOURCES += engine/target/names.h

# The header keeps its time when it does not change, since nearly every file includes it.
engine/target/tables.c: gen/generate-target$(EXEEXT) $(target_facts)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && gen/generate-target$(EXEEXT) $(@D)/names.new $@ $(target_facts)
	@cmp -s $(@D)/names.new $(@D)/names.h || cp $(@D)/names.new $(@D)/names.h; rm $(@D)/names.new

engine/target/names.h: engine/target/tables.c
	@test -f $@ || { rm $<; $(MAKE) $(AM_MAKEFLAGS) $<; }
