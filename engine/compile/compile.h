// Compiles through llc, stopping it wherever passes of ours are to run. The arena owns the plan and the
// result.
#ifndef MF_COMPILE_COMPILE_H
#define MF_COMPILE_COMPILE_H

#include "compile/llvm.h"
#include "driver/pipeline.h"

// Our passes run at a position in llc's list, and llc goes on there or, if they replace its pass, after that.
typedef struct {
  int position;
  bool replaces;
  const mf_pipeline *pipeline;
} mf_stop;

typedef enum { MF_TO_ASSEMBLY, MF_TO_OBJECT, MF_TO_CODE_OBJECT, MF_TO_MIR } mf_product;

typedef struct {
  int start; // MF_BEFORE_SELECTION for IR
  int end;   // of MF_TO_MIR
  mf_product product;
  MF_VECTOR(mf_stop) stops;     // in the order in which they run
  const mf_pipeline *no_passes; // respells MIR for llc; the stops' pipelines must too
} mf_compile_plan;

mf_text mf_compile(mf_llvm *llvm, const mf_compile_plan *plan, const mf_source *input, mf_buffer *log);

#endif
