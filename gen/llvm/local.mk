# `make facts` rewrites gen/facts from LLVM, and `make check-facts` holds mirflow against llvm-mc. Only a
# maintainer runs them, with llvm-22-dev, libzstd-dev, a C++ compiler and Python.
machine_sources = $(srcdir)/gen/llvm/machine.cpp $(srcdir)/gen/llvm/operands.cpp
extractor_sources = \
  $(srcdir)/gen/llvm/commutes.cpp \
  $(srcdir)/gen/llvm/encodings.cpp \
  $(srcdir)/gen/llvm/extract.cpp \
  $(srcdir)/gen/llvm/maps.cpp \
  $(srcdir)/gen/llvm/opcodes.cpp \
  $(srcdir)/gen/llvm/predicates.cpp \
  $(srcdir)/gen/llvm/processors.cpp \
  $(srcdir)/gen/llvm/registers.cpp

EXTRA_DIST += $(machine_sources) $(extractor_sources) gen/llvm/check.py gen/llvm/extract.h \
  gen/llvm/operand-names.inc gen/llvm/predicates.h gen/llvm/private.h gen/llvm/samples.cpp
CLEANFILES += gen/extract-facts gen/write-samples gen/list-faults$(EXEEXT) gen/llvm/UnifiedSource.cpp

gen/llvm/UnifiedSource.cpp: gen/llvm/local.mk
	$(call unify,$(patsubst $(srcdir)/%,%,$(extractor_sources) $(machine_sources)))

EXTRA_PROGRAMS = gen/list-faults
gen_list_faults_SOURCES = gen/llvm/faults.c
gen_list_faults_LDADD = libbootstrap.a

link_with_llvm = $(machine_sources) $$($(LLVM_CONFIG) --cxxflags) -O1 \
  $$($(LLVM_CONFIG) --link-static --ldflags --libs amdgpucodegen amdgpuasmparser) -lz -lzstd

.PHONY: facts check-facts
facts:
	$(MKDIR_P) gen
	c++ -o gen/extract-facts $(extractor_sources) $(link_with_llvm)
	gen/extract-facts $(srcdir)/gen/facts $$($(LLVM_CONFIG) --libdir)/libLLVMAMDGPUAsmParser.a

# ONLY=gfx942 picks subtargets by a regular expression.
check-facts: all
	$(MAKE) $(AM_MAKEFLAGS) gen/list-faults$(EXEEXT)
	c++ -o gen/write-samples $(srcdir)/gen/llvm/samples.cpp $(link_with_llvm)
	python3 $(srcdir)/gen/llvm/check.py gen/list-faults gen/write-samples $$($(LLVM_CONFIG) --bindir)/llvm-mc \
	  $(srcdir)/gen/facts/processors.txt '$(ONLY)'
