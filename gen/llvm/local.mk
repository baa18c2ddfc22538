# `make facts` rewrites gen/facts from LLVM. Only a maintainer runs it, with llvm-22-dev, libzstd-dev and a
# C++ compiler.
extractor_sources = \
  $(srcdir)/gen/llvm/commutes.cpp \
  $(srcdir)/gen/llvm/encodings.cpp \
  $(srcdir)/gen/llvm/extract.cpp \
  $(srcdir)/gen/llvm/machine.cpp \
  $(srcdir)/gen/llvm/maps.cpp \
  $(srcdir)/gen/llvm/opcodes.cpp \
  $(srcdir)/gen/llvm/predicates.cpp \
  $(srcdir)/gen/llvm/processors.cpp \
  $(srcdir)/gen/llvm/registers.cpp

EXTRA_DIST += $(extractor_sources) gen/llvm/extract.h gen/llvm/operand-names.inc gen/llvm/predicates.h \
  gen/llvm/private.h
CLEANFILES += gen/extract-facts

.PHONY: facts
facts:
	$(MKDIR_P) gen
	c++ $$($(LLVM_CONFIG) --cxxflags) -o gen/extract-facts $(extractor_sources) \
	  $$($(LLVM_CONFIG) --link-static --ldflags --libs amdgpucodegen amdgpuasmparser) -lz -lzstd
	gen/extract-facts $(srcdir)/gen/facts $$($(LLVM_CONFIG) --libdir)/libLLVMAMDGPUAsmParser.a
