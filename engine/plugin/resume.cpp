#include "plugin/resume.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/CallGraphSCCPass.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/IR/Module.h"

#include "compile/stand_ins.h"
#include "plugin/lost_state.h"

using namespace llvm;

namespace mirflow {
namespace {

// Until this pass has run, llc's own code fails its verifier.
constexpr StringLiteral firstValidAfter = "finalize-isel";

class Restorer : public ModulePass {
public:
  explicit Restorer(StringSet<> names) : ModulePass(id), alreadyRun(std::move(names)) {}
  StringRef getPassName() const override { return "Restore the state that MIR leaves out"; }
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.addRequired<MachineModuleInfoWrapperPass>();
    usage.setPreservesAll();
  }
  bool runOnModule(Module &module) override;

private:
  Error checkStage(const MachineFunction &function) const;
  Error restore(MachineFunction &function, MachineModuleInfo &info) const;

  static inline char id;
  StringSet<> alreadyRun; // the names of the passes that have run on the MIR
};

// A file does not say where llc was stopped, but the two great changes of form leave their marks.
Error Restorer::checkStage(const MachineFunction &function) const {
  const MachineFunctionProperties &properties = function.getProperties();
  const MachineFrameInfo &frame = function.getFrameInfo();
  auto misplaced = [&](const char *evidence, const char *side, const char *pass) {
    return refusal(function.getFunction(), Twine(evidence) + ", so it is from " + side + " " + pass +
                                               "; start where llc was stopped");
  };
  if (alreadyRun.contains("prologepilog")) {
    if (!properties.hasNoVRegs() || (frame.isCalleeSavedInfoValid() && !frame.isMaxCallFrameSizeComputed()))
      return misplaced("has no prologue yet", "before", "prologepilog");
  } else if (frame.isCalleeSavedInfoValid()) {
    return misplaced("has its registers already", "after", "register allocation");
  }
  if (alreadyRun.contains("phi-node-elimination") && !properties.hasNoPHIs())
    return misplaced("has a PHI", "before", "phi-node-elimination");
  if (!alreadyRun.contains("phi-node-elimination") && !properties.hasIsSSA())
    return misplaced("is not in SSA form", "after", "phi-node-elimination");
  return Error::success();
}

Error Restorer::restore(MachineFunction &function, MachineModuleInfo &info) const {
  if (Error error = checkStage(function))
    return error;
  // The text claims this only to keep the parser from verifying.
  function.getProperties().resetFailedISel();
  restoreInstructions(function);
  if (alreadyRun.contains(firstValidAfter))
    function.verify(nullptr, "As resumed", &errs());
  restoreLdsUses(function, info);
  if (!alreadyRun.contains("prologepilog")) {
    restoreLocalStackBlock(function);
    forgetCallClobbers(function);
    return Error::success();
  }
  if (Error error = checkCalleesSave(function, info))
    return error;
  return restorePrologueState(function);
}

bool Restorer::runOnModule(Module &module) {
  MachineModuleInfo &info = getAnalysis<MachineModuleInfoWrapperPass>().getMMI();
  if (Function *unnamed = module.getFunction(MF_NAME_OF_UNNAMED))
    unnamed->setName("");
  for (const Function &each : module)
    if (MachineFunction *function = info.getMachineFunction(each))
      if (Error error = restore(*function, info))
        reportFatalUsageError(std::move(error));
  if (Error error = restoreCallGraph(module, info))
    reportFatalUsageError(std::move(error));
  return true;
}

bool isStillNeeded(StringRef name, const StringSet<> &alreadyRun) {
  // This tells a caller which registers its callees use. It had nothing to tell when llc was stopped, as no
  // callee had been compiled to the end, and yet a callee may count on it and save none.
  if (name == "reg-usage-propagation")
    return !alreadyRun.contains("prologepilog");
  // The passes that leave SSA form keep this analysis up if they find it, and do not ask for it.
  return name == "livevars" && !alreadyRun.contains("phi-node-elimination");
}

} // namespace

void nameUnnamedFunction(Module &module) {
  Function *holder = module.getFunction(MF_NAME_OF_UNNAMED);
  auto unnamed =
      find_if(module, [](const Function &each) { return !each.hasName() && !each.isDeclaration(); });
  if (!holder || unnamed == module.end())
    return;
  unnamed->takeName(holder);
  holder->eraseFromParent();
}

void Resumption::skip(StringRef name, Pass *pass) { skipped.emplace_back(name, pass); }

void Resumption::start(legacy::PassManagerBase &manager) {
  if (std::exchange(hasStarted, true))
    return;
  StringSet<> alreadyRun;
  alreadyRun.insert_range(make_first_range(skipped));
  manager.add(new Restorer(alreadyRun));
  // The passes that follow this go along the call graph, callees first.
  manager.add(new DummyCGSCCPass);
  for (auto &[name, pass] : skipped)
    if (isStillNeeded(name, alreadyRun))
      manager.add(pass.release());
  skipped.clear();
}

void Resumption::follow(StringRef name, legacy::PassManagerBase &manager) const {
  if (hasStarted && name == firstValidAfter)
    manager.add(createMachineVerifierPass("As resumed"));
}

} // namespace mirflow
