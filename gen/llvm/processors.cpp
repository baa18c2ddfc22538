// Features, processors and their scheduling models.
#include "extract.h"

#include "llvm/CodeGen/TargetSchedule.h"

using namespace llvm;
using namespace llvm::AMDGPU::IsaInfo;

static Words feature_names(const Machine &machine, const FeatureBitArray &features) {
  Words names;
  for (const SubtargetFeatureKV &feature : machine.subtarget->getAllProcessorFeatures())
    if (features.getAsBitset().test(feature.Value))
      names.emplace_back(feature.Key);
  return names;
}

static void write_features(Facts &facts, const Machine &machine) {
  Words names;
  for (const SubtargetFeatureKV &feature : machine.subtarget->getAllProcessorFeatures())
    names.emplace_back(feature.Key);
  facts.say("names feature", names);
  for (const SubtargetFeatureKV &feature : machine.subtarget->getAllProcessorFeatures())
    facts.say(text("implies {0}", feature.Key), feature_names(machine, feature.Implies));
}

static std::vector<int> encodings(const Machine &machine) {
  std::vector<int> encoded;
  encoded.reserve(machine.instructions->getNumOpcodes());
  for (unsigned opcode = 0; opcode < machine.instructions->getNumOpcodes(); opcode++)
    encoded.push_back(machine.encoded(opcode));
  return encoded;
}

// A model is named after the first processor that has it.
static StringRef model_name(const Machine &machine) {
  return find_if(machine.subtarget->getAllProcessorDescriptions(),
                 [&](const SubtargetSubTypeKV &other) {
                   return other.SchedModel == &machine.subtarget->getSchedModel();
                 })
      ->Key;
}

static unsigned write_wave(Facts &facts, StringRef processor, unsigned size) {
  const MCSubtargetInfo *info = Machine(processor, text("+wavefrontsize{0}", size)).subtarget;
  unsigned mode = info->getHwMode(MCSubtargetInfo::HwMode_RegInfo);
  facts.say(text("wave size={0} mode={1} vgprs={2} granule={3} addressable={4}", size, mode,
                 getTotalNumVGPRs(info), getVGPRAllocGranule(info, 0, {}), getAddressableNumVGPRs(info, 0)));
  return mode;
}

Processors write_processors(const std::string &folder) {
  Facts facts(folder + "/processors.txt", "Features and processors");
  Machine any("generic");
  write_features(facts, any);
  Processors processors;
  std::map<std::vector<int>, StringRef> families;
  for (const SubtargetSubTypeKV &processor : any.subtarget->getAllProcessorDescriptions()) {
    Machine machine(processor.Key);
    auto [family, is_new] = families.emplace(encodings(machine), processor.Key);
    if (is_new)
      processors.families.push_back(machine);
    const MCSubtargetInfo *info = machine.subtarget;
    facts.say(text(
        "\nprocessor {0} family={1} model={2} waves={3} sgprs={4} granule={5} addressable={6} lds={7}",
        processor.Key, family->second, model_name(machine), getMaxWavesPerEU(info), getTotalNumSGPRs(info),
        getSGPRAllocGranule(info), getAddressableNumSGPRs(info), getAddressableLocalMemorySize(info)));
    for (unsigned size : {32, 64})
      processors.mode_count = std::max(processors.mode_count, write_wave(facts, processor.Key, size) + 1);
    facts.say("features", feature_names(machine, processor.Implies));
  }
  return processors;
}

static Words timing(const Machine &machine, const MCSchedClassDesc &resolved) {
  if (!resolved.isValid())
    return {};
  const MCSubtargetInfo &info = *machine.subtarget;
  Words words{text("micro-ops={0}", +resolved.NumMicroOps)};
  words.push_back(text("latency={0}", MCSchedModel::computeInstrLatency(info, resolved)));
  if (resolved.NumWriteLatencyEntries)
    words.push_back(text("result-latency={0}", info.getWriteLatencyEntry(&resolved, 0)->Cycles));
  if (resolved.NumReadAdvanceEntries)
    words.push_back(text("read-delay={0}", -info.getReadAdvanceEntries(resolved).front().Cycles));
  for (const MCWriteProcResEntry &use :
       make_range(info.getWriteProcResBegin(&resolved), info.getWriteProcResEnd(&resolved)))
    words.push_back(
        text("{0}={1}", info.getSchedModel().getProcResource(use.ProcResourceIdx)->Name, use.ReleaseAtCycle));
  return words;
}

// Predicates in C++ choose among a class's variants, so one sample stands for each mf_timing_variant.
static void write_timings(Facts &facts, const Machine &machine, unsigned opcode) {
  constexpr int64_t fp8_format = 0;
  constexpr int64_t fp4_format = 4;
  TargetSchedModel model;
  model.init(machine.subtarget);
  auto resolve = [&](const Words &registers, int64_t format) {
    return timing(machine, *model.resolveSchedClass(&machine.sample(opcode, registers, format)));
  };
  unsigned number = machine.instructions->get(opcode).SchedClass;
  Words plain = resolve({"SGPR0", "SGPR0"}, fp4_format);
  Words vector = resolve({"VGPR0", "VGPR0"}, fp8_format);
  Words wide = resolve({"VGPR0_VGPR1", "VGPR0_VGPR1"}, fp8_format);
  facts.say(text("timing {0} plain", number), plain);
  if (vector != plain)
    facts.say(text("timing {0} vector", number), vector);
  if (wide != vector)
    facts.say(text("timing {0} wide", number), wide);
}

void write_schedules(const std::string &folder) {
  Facts facts(folder + "/schedules.txt", "Scheduling models");
  Machine any("generic");
  std::map<unsigned, unsigned> opcode_of_class;
  for (unsigned opcode = 0; opcode < any.instructions->getNumOpcodes(); opcode++)
    opcode_of_class.emplace(any.instructions->get(opcode).SchedClass, opcode);
  std::vector<Machine> models;
  std::set<std::string> resources;
  for (const SubtargetSubTypeKV &processor : any.subtarget->getAllProcessorDescriptions()) {
    Machine machine(processor.Key);
    if (model_name(machine) == processor.Key)
      models.push_back(machine);
    for (unsigned kind = 1; kind < processor.SchedModel->NumProcResourceKinds; kind++)
      resources.insert(processor.SchedModel->getProcResource(kind)->Name);
  }
  facts.say("names resource", Words(resources.begin(), resources.end()));
  for (const Machine &machine : models) {
    facts.say(
        text("\nmodel {0} classes={1}", machine.subtarget->getCPU(), opcode_of_class.rbegin()->first + 1));
    if (machine.subtarget->getSchedModel().hasInstrSchedModel())
      for (auto [number, opcode] : opcode_of_class)
        write_timings(facts, machine, opcode);
  }
}
