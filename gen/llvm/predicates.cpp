// The features that each encoding needs. TableGen's predicates survive in the libraries in one place only:
// the assembler's tables of instructions to match. They name predicates by number, and what each number
// means is found by asking the assembler which of them hold for many sets of features.
#include "predicates.h"

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

#include <random>

using namespace llvm;

namespace {

// Tells which predicates hold for a set of features, whether or not any processor has that set.
class Oracle {
public:
  explicit Oracle(const Machine &known) : machine(known), subtarget(*known.subtarget) {}

  FeatureBitset predicates(const FeatureBitset &features) {
    const TargetMachine &target = machine.function->getTarget();
    MCContext context(target.getTargetTriple(), target.getMCAsmInfo(), machine.registers, &subtarget);
    std::unique_ptr<MCStreamer> streamer(createNullStreamer(context));
    SourceMgr sources;
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(""), {});
    std::unique_ptr<MCAsmParser> parser(
        createMCAsmParser(sources, context, *streamer, *target.getMCAsmInfo()));
    subtarget.setFeatureBits(features);
    return std::unique_ptr<MCTargetAsmParser>(
               target.getTarget().createMCAsmParser(subtarget, *parser, *machine.instructions, {}))
        ->getAvailableFeatures();
  }

private:
  const Machine &machine;
  MCSubtargetInfo subtarget;
};

} // namespace

using Features = std::vector<const SubtargetFeatureKV *>;

// For each predicate, the features whose change has been seen to change it.
static std::map<unsigned, Features> find_inputs(Oracle &oracle, ArrayRef<SubtargetFeatureKV> features) {
  constexpr int trials = 400;
  std::mt19937 random; // NOLINT(*-msc32-c,*-msc51-cpp,*-random-generator-seed): the facts must be repeatable
  std::map<unsigned, Features> inputs;
  for (int trial = 0; trial < trials; trial++) {
    FeatureBitset set;
    for (const SubtargetFeatureKV &feature : features)
      if (random() % 2)
        set.set(feature.Value);
    FeatureBitset holding = oracle.predicates(set);
    for (const SubtargetFeatureKV &feature : features) {
      FeatureBitset changed = holding ^ oracle.predicates(set ^ FeatureBitset{feature.Value});
      for (unsigned predicate = 0; changed.any() && predicate < changed.size(); predicate++)
        if (changed.test(predicate) && !is_contained(inputs[predicate], &feature))
          inputs[predicate].push_back(&feature);
    }
  }
  return inputs;
}

// Leaves out each clause that a shorter one implies.
static Condition simplified(const Condition &condition) {
  Condition kept;
  for (const Clause &clause : condition)
    if (none_of(condition, [&](const Clause &other) { return other != clause && includes(clause, other); }))
      kept.insert(clause);
  return kept;
}

// A clause belongs to the predicate if no row of its truth table holds while the whole clause fails.
static Condition find_condition(Oracle &oracle, unsigned predicate, const Features &inputs,
                                const FeatureBitset &others) {
  unsigned rows = 1U << inputs.size();
  std::vector<unsigned> holding;
  for (unsigned row = 0; row < rows; row++) {
    FeatureBitset set = others;
    for (auto [bit, feature] : enumerate(inputs))
      row >> bit & 1 ? set.set(feature->Value) : set.reset(feature->Value);
    if (oracle.predicates(set).test(predicate))
      holding.push_back(row);
  }
  Condition condition;
  for (unsigned named = 1; named < rows; named++)
    for (unsigned negated = 0; negated < rows; negated++) {
      if (negated & ~named || any_of(holding, [&](unsigned row) { return (row & named) == negated; }))
        continue;
      Clause clause;
      for (auto [bit, feature] : enumerate(inputs))
        if (named >> bit & 1)
          clause.insert(std::string(negated >> bit & 1 ? "!" : "") + feature->Key);
      condition.insert(clause);
    }
  return simplified(condition);
}

static std::map<unsigned, Condition> find_predicates(const Machine &machine) {
  Oracle oracle(machine);
  std::map<unsigned, Condition> predicates;
  for (const auto &[predicate, inputs] : find_inputs(oracle, machine.subtarget->getAllProcessorFeatures()))
    predicates[predicate] = find_condition(oracle, predicate, inputs, machine.subtarget->getFeatureBits());
  return predicates;
}

static Condition either(const Condition &first, const Condition &second) {
  Condition condition;
  for (const Clause &one : first)
    for (Clause clause : second) {
      clause.insert(one.begin(), one.end());
      if (none_of(clause, [&](const std::string &literal) { return clause.count('!' + literal); }))
        condition.insert(clause);
    }
  return simplified(condition);
}

// The tables are static, so they cannot be linked to, and are read from the library's file.
static std::map<std::string, std::string> read_tables(const std::string &library) {
  ExitOnError check(library + ": ");
  auto file = check(object::createBinary(library));
  std::map<std::string, std::string> tables;
  Error error = Error::success();
  for (const object::Archive::Child &child : cast<object::Archive>(file.getBinary())->children(error)) {
    auto member = check(child.getAsBinary());
    for (object::ELFSymbolRef symbol : cast<object::ELFObjectFileBase>(*member).symbols()) {
      StringRef name = check(symbol.getName());
      if (name.starts_with("_ZL11MatchTable") || name == "_ZL14FeatureBitsets")
        tables[name.drop_while([](char letter) { return letter != 'M' && letter != 'F'; }).str()] =
            check(check(symbol.getSection())->getContents())
                .substr(check(symbol.getValue()), symbol.getSize());
    }
  }
  check(std::move(error));
  return tables;
}

template <typename Row> static std::vector<Row> rows_of(const std::string &table) {
  require(!table.empty() && table.size() % sizeof(Row) == 0, "the layout of the assembler's tables is known");
  std::vector<Row> rows(table.size() / sizeof(Row));
  std::memcpy(static_cast<void *>(rows.data()), table.data(), table.size());
  return rows;
}

std::map<unsigned, Condition> read_conditions(const Machine &machine, const std::string &assembler_library) {
  std::map<unsigned, Condition> predicates = find_predicates(machine);
  std::map<std::string, std::string> tables = read_tables(assembler_library);
  std::vector<Condition> sets;
  for (const FeatureBitset &set : rows_of<FeatureBitset>(tables["FeatureBitsets"])) {
    Condition all;
    for (unsigned predicate = 0; predicate < set.size(); predicate++)
      if (set.test(predicate)) {
        require(predicates.count(predicate), text("predicate {0} depends on some feature", predicate));
        all.insert(predicates[predicate].begin(), predicates[predicate].end());
      }
    sets.push_back(simplified(all));
  }
  tables.erase("FeatureBitsets");
  // An opcode has an entry for each way to spell it, such as with `vcc` and with `vcc_lo`.
  std::map<unsigned, Condition> conditions;
  for (const std::string &table : make_second_range(tables))
    for (const AMDGPU::MatchEntry &entry : rows_of<AMDGPU::MatchEntry>(table)) {
      require(entry.opcode < machine.instructions->getNumOpcodes() && entry.required_features < sets.size(),
              "the layout of the assembler's tables is known");
      auto [known, is_new] = conditions.try_emplace(entry.opcode, sets[entry.required_features]);
      if (!is_new)
        known->second = either(known->second, sets[entry.required_features]);
    }
  return conditions;
}
