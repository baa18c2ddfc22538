# Every spec here is checked at build time. Those with a `pass` line are built in, but for the
# examples.
shipped_specs = \
  specs/fix-sgpr-copies.spec \
  specs/register-banks.spec \
  specs/vector-expansions.spec \
  specs/vector-forms.spec \
  specs/waterfall.spec \
  specs/si-late-branch-lowering.spec \
  specs/si-lower-control-flow.spec \
  specs/si-optimize-exec-masking-pre-ra.spec \
  specs/si-insert-waitcnts.spec \
  specs/wait-counters.spec \
  specs/wait-fields.spec \
  specs/si-mode-register.spec \
  specs/si-optimize-exec-masking.spec \
  specs/si-pre-emit-peephole.spec \
  specs/si-shrink-instructions.spec \
  specs/constants.spec \
  specs/layout.spec \
  specs/opcode-groups.spec \
  specs/neighbours.spec \
  specs/si-insert-hard-clauses.spec \
  specs/post-RA-hazard-rec.spec \
  specs/hazards.spec \
  specs/hazard-terms.spec \
  specs/hazards-matrix.spec \
  specs/hazards-rdna.spec \
  specs/hazards-shift.spec \
  specs/lints/unmet-hazards.spec \
  specs/machine.spec \
  specs/sources.spec \
  specs/copies.spec \
  specs/wqm.spec \
  specs/dead-mi-elimination.spec \
  specs/detect-dead-lanes.spec \
  specs/uniformity.spec \
  specs/known-bits.spec \
  specs/improve/standard.passes \
  specs/improve/values.spec \
  specs/improve/split-phis.spec \
  specs/improve/fold-known-bits.spec \
  specs/improve/fold-addresses.spec \
  specs/improve/fuse-integers.spec \
  specs/improve/uniform-branches.spec \
  specs/improve/simplify-masks.spec \
  specs/improve/headroom.spec \
  specs/improve/merge-scalar-loads.spec \
  specs/improve/hoist-loads.spec \
  specs/improve/hold-scalar-loads.spec \
  specs/improve/recompute-spills.spec \
  specs/improve/break-long-clauses.spec \
  specs/examples/count-blocks.spec \
  specs/examples/cse.spec \
  specs/examples/needless-masks.spec \
  specs/examples/interleave.spec \
  specs/examples/peak-pressure.spec \
  specs/lints/cycles.spec \
  specs/lints/helper-lanes.spec \
  specs/lints/waits.spec \
  specs/lints/loops.spec \
  specs/lints/pressure.spec \
  specs/lints/undefined-lanes.spec

noinst_PROGRAMS += gen/specs_to_c
gen_specs_to_c_SOURCES = gen/specs/main.c gen/specs/native.c gen/specs/native.h
gen_specs_to_c_LDADD = libbootstrap.a

builtin_passes = engine/passes/builtin_0.c engine/passes/builtin_1.c engine/passes/builtin_2.c \
  engine/passes/builtin_3.c engine/passes/builtin_4.c
# Debug information would be a third of the time that these take to compile.
$(builtin_passes:.c=.o): private CFLAGS += -g0
$(builtin_passes): engine/passes/builtin_%.c: $(shipped_specs) gen/specs_to_c$(EXEEXT) specs/local.mk
	$(AM_V_GEN)gen/specs_to_c $* $(shipped_specs:%=$(srcdir)/%) > $@.new && mv $@.new $@
