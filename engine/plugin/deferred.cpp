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
const char *const markName = "mirflow.deferred"; // the linker adds numbers to it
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
                                                    GlobalValue::InternalLinkage, missing, markName, nullptr,
                                                    GlobalValue::NotThreadLocal, globalSpace));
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
  auto isMark = [](const Constant *value) {
    return value->getName().starts_with(markName) || value->getName() == missingSymbol;
  };
  if (none_of(make_pointer_range(module.globals()), isMark))
    return false;
  removeFromUsedLists(module, isMark);
  for (GlobalVariable &variable : make_early_inc_range(module.globals()))
    if (isMark(&variable)) {
      variable.replaceAllUsesWith(PoisonValue::get(variable.getType()));
      variable.eraseFromParent();
    }
  return true;
}

} // namespace mirflow
