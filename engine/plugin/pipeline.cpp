#include "plugin/pipeline.h"

#include "plugin/deferred.h"
#include "plugin/resume.h"
#include "plugin/reveal.h"
#include "plugin/session.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

using namespace llvm;

bool mf_is_pass_of_llvm(const char *name) {
  return PassRegistry::getPassRegistry()->getPassInfo(StringRef(name));
}

namespace mirflow {

// TargetPassConfig's own insertPass and substitutePass miss many passes, such as si-wqm. So it is made to add
// them all through us, and the member for that is private.
struct DestinationOfPasses {
  friend auto memberOf(DestinationOfPasses);
};
template struct Reveal<DestinationOfPasses, &TargetPassConfig::PM>;

namespace {

// It is a pass as well, so that the real manager owns it and tells it when the module begins and ends.
class Pipeline : public ImmutablePass, public PassManagerBase {
public:
  static char id;
  explicit Pipeline(PassManagerBase &manager) : ImmutablePass(id), passes(manager), session(openSession()) {}

  StringRef getPassName() const override { return "mirflow"; }

  void add(Pass *pass) override {
    const PassInfo *info = PassRegistry::getPassRegistry()->getPassInfo(pass->getPassID());
    StringRef name = info ? info->getPassArgument() : "";
    mf_pipeline_change change = mf_plugin_meet_pass(session.plugin.get(), name.data());
    stopIfFailed(session);
    if (change.starts_here)
      resumption.start(passes);
    addSite(change.before, false);
    addSite(change.instead, true);
    // Immutable passes, such as the alias analyses, change no code, and later passes look for them.
    if (change.is_before_start && !pass->getAsImmutablePass()) {
      resumption.skip(name, pass);
    } else if (change.is_left_out && !pass->getAsImmutablePass()) {
      delete pass;
    } else {
      passes.add(pass);
      collector = name == "RegUsageInfoCollector" ? info : collector;
      resumption.follow(name, passes);
    }
    // With -start-after, a pass of ours may come before the first of LLVM's.
    if (change.is_before_start && change.after)
      resumption.start(passes);
    addSite(change.after, false);
  }

  bool doInitialization(Module &module) override {
    mf_plugin_begin(session.plugin.get(), module.getModuleIdentifier().c_str());
    stopIfFailed(session);
    return removeDeferredMark(module);
  }

  bool doFinalization(Module & /*module*/) override {
    mf_plugin_end(session.plugin.get());
    stopIfFailed(session);
    return false;
  }

private:
  void addSite(const mf_pass_site *site, bool replaces) {
    if (!site)
      return;
    passes.add(createSitePass(session, site, replaces));
    // Callers keep values in the registers that a function is known to leave alone, so that must stay true.
    if (collector)
      passes.add(collector->createPass());
  }

  PassManagerBase &passes;
  Session session;
  Resumption resumption;
  const PassInfo *collector = nullptr;
};

char Pipeline::id;

} // namespace

void joinPipeline(PassManagerBase &passes, TargetPassConfig &config) {
  auto *pipeline = new Pipeline(passes);
  passes.add(pipeline);
  config.*memberOf(DestinationOfPasses()) = pipeline;
}

} // namespace mirflow
