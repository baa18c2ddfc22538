// The pass that stands for one site in LLVM's pipeline.
#include "plugin/analyses.h"
#include "plugin/apply.h"
#include "plugin/session.h"

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirflow {
namespace {

// For the questions that the C side asks while the passes run.
struct Answers {
  Printer &printer;
  const Printed &printed;
  std::string ir;
};

const char *printIr(void *data, size_t *size) {
  Answers &answers = *static_cast<Answers *>(data);
  answers.ir = answers.printer.printModuleOnce();
  *size = answers.ir.size();
  return *size ? answers.ir.c_str() : nullptr;
}

mf_source_line locate(void *data, uint32_t inst) {
  const DILocation *location = static_cast<Answers *>(data)->printed.insts[inst]->getDebugLoc();
  if (!location || location->getFilename().empty())
    return {};
  // Strings of metadata end in a NUL.
  return {location->getFilename().data(), location->getLine(), location->getColumn()};
}

// As mf_put_new_globals spells them. LLVM emits globals after the last function.
Error addGlobals(Module &module, const mf_edits &edits) {
  for (const mf_global_edit &edit : ArrayRef(edits.globals, edits.global_count)) {
    Type *type = ArrayType::get(Type::getInt8Ty(module.getContext()), edit.bytes);
    if (const GlobalValue *known = module.getNamedValue(edit.name)) {
      if (known->getValueType() != type)
        return createStringError(Twine("the new global '") + edit.name + "' is asked for with two sizes");
      continue;
    }
    auto *global =
        new GlobalVariable(module, type, false, GlobalValue::WeakAnyLinkage, Constant::getNullValue(type),
                           edit.name, nullptr, GlobalValue::NotThreadLocal, AMDGPUAS::GLOBAL_ADDRESS);
    global->setVisibility(GlobalValue::ProtectedVisibility);
    global->setAlignment(Align(edit.alignment));
  }
  return Error::success();
}

class SitePass : public MachineFunctionPass {
public:
  static char id;
  SitePass(Session &owner, const mf_pass_site *place, bool isReplacement)
      : MachineFunctionPass(id), session(owner), site(place), replaces(isReplacement) {}

  StringRef getPassName() const override { return "mirflow"; }

  // An analysis that is computed afresh can steer LLVM to other code, so they are renewed only after an edit.
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    if (!session.printer)
      session.printer = std::make_unique<Printer>(*function.getFunction().getParent());
    Printed printed = session.printer->print(function);
    const mf_edits *edits = runPasses(function, printed);
    if (diagnose(session, function.getFunction(), printed) && replaces)
      giveUp();
    if (!edits)
      return false;
    // Until finalize-isel has run, llc's own code may fail its verifier.
    bool verifies =
        mf_plugin_verifies(session.plugin.get()) && function.verify(this, nullptr, &nulls(), false);
    if (Error error = edit(function, printed, *edits)) {
      mf_plugin_refuse(session.plugin.get(), toString(std::move(error)).c_str());
      diagnose(session, function.getFunction(), printed);
      giveUp();
    }
    if (verifies)
      function.verify(this, "After the passes of mirflow", &errs());
    return true;
  }

private:
  const mf_edits *runPasses(const MachineFunction &function, const Printed &printed) {
    const TargetMachine &target = function.getTarget();
    const Function &ir = function.getFunction();
    std::string cpu = target.getTargetCPU().str();
    // A function's own features take the place of the target's.
    std::string features = ir.hasFnAttribute("target-features") ? "" : target.getTargetFeatureString().str();
    Answers answers{*session.printer, printed, {}};
    mf_handed_function handed{printed.mir.c_str(),
                              printed.mir.size(),
                              session.printer->hasOneFunction() ? nullptr : printed.name.c_str(),
                              target.getTargetTriple().str().c_str(),
                              cpu.c_str(),
                              features.c_str(),
                              locate,
                              printIr,
                              &answers};
    return mf_plugin_run(session.plugin.get(), site, &handed);
  }

  Error edit(MachineFunction &function, const Printed &printed, const mf_edits &edits) {
    if (!session.names)
      session.names = std::make_unique<Names>(function.getSubtarget(), *session.printer);
    if (Error error = addGlobals(*function.getFunction().getParent(), edits))
      return error;
    Analyses analyses(*this, function);
    if (Error error = analyses.prepare(printed, edits))
      return error;
    if (Error error = applyEdits(function, printed, edits, *session.names))
      return error;
    return analyses.renew();
  }

  Session &session;
  const mf_pass_site *site;
  bool replaces;
};

char SitePass::id;

} // namespace

Pass *createSitePass(Session &session, const mf_pass_site *site, bool replaces) {
  return new SitePass(session, site, replaces);
}

} // namespace mirflow
