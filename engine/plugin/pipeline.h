// Puts our passes among LLVM's, and leaves out those that they replace.
#ifndef MF_PLUGIN_PIPELINE_H
#define MF_PLUGIN_PIPELINE_H

#include "llvm/CodeGen/TargetPassConfig.h"

namespace mirflow {

// Call it before `config` has added a pass to `passes`.
void joinPipeline(llvm::PassManagerBase &passes, llvm::TargetPassConfig &config);

} // namespace mirflow

#endif
