#include "plugin/deferred.h"

#include "plugin/bridge.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace mirflow {
namespace {

const char *const missingSymbol =
    "this GPU code was compiled through mirflow, whose passes run when it is linked: launch the link too";
const unsigned globalSpace = 1;

struct Mark : PassInfoMixin<Mark> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
    if (!module.getTargetTriple().isAMDGCN() || module.getNamedGlobal(missingSymbol))
      return PreservedAnalyses::all();
    auto *missing =
        new GlobalVariable(module, Type::getInt8Ty(module.getContext()), false, GlobalValue::ExternalLinkage,
                           nullptr, missingSymbol, nullptr, GlobalValue::NotThreadLocal, globalSpace);
    missing->setVisibility(GlobalValue::HiddenVisibility);
    appendToCompilerUsed(module, new GlobalVariable(module, missing->getType(), true,
                                                    GlobalValue::InternalLinkage, missing, "mirflow.deferred",
                                                    nullptr, GlobalValue::NotThreadLocal, globalSpace));
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

} // namespace

void markIfDeferred(PassBuilder &builder) {
  if (mf_is_deferred())
    builder.registerOptimizerLastEPCallback(
        [](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) { passes.addPass(Mark()); });
}

bool removeDeferredMark(Module &module) {
  GlobalVariable *missing = module.getNamedGlobal(missingSymbol);
  if (!missing)
    return false;
  SmallPtrSet<User *, 4> marks(missing->user_begin(), missing->user_end());
  removeFromUsedLists(module, [&](Constant *used) { return marks.contains(used); });
  for (User *mark : marks)
    if (auto *variable = dyn_cast<GlobalVariable>(mark)) {
      variable->removeDeadConstantUsers();
      variable->eraseFromParent();
    }
  missing->eraseFromParent();
  return true;
}

} // namespace mirflow
