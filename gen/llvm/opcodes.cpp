// Opcodes, gathered by their description.
#include "extract.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;

// In the order of MCID::Flag.
static const char *const flag_names =
    "isPreISelOpcode isVariadic hasOptionalDef isPseudo isMeta isReturn isEHScopeReturn isCall isBarrier "
    "isTerminator isBranch isIndirectBranch isCompare isMoveImm isMoveReg isBitcast isSelect hasDelaySlot "
    "canFoldAsLoad mayLoad mayStore mayRaiseFPException isPredicable isNotDuplicable hasSideEffects "
    "isCommutable isConvertibleToThreeAddress usesCustomInserter hasPostISelHook isReMaterializable "
    "isAsCheapAsAMove hasExtraSrcRegAllocReq hasExtraDefRegAllocReq isRegSequence isExtractSubreg "
    "isInsertSubreg isConvergent isAdd isTrap variadicOpsAreDefs isAuthenticated";

// In the order of the bits of SIInstrFlags, with a dash for one that is free.
static const char *const target_flag_names =
    "SALU VALU SOP1 SOP2 SOPC SOPK SOPP VOP1 VOP2 VOPC VOP3 - VOP3P VINTRP SDWA DPP TRANS MUBUF MTBUF SMRD "
    "MIMG VIMAGE VSAMPLE EXP FLAT DS Spill - LDSDIR VINTERP VOPD3 - VM_CNT EXP_CNT LGKM_CNT WQM DisableWQM "
    "Gather4 TENSOR_CNT SCALAR_STORE FIXED_SIZE ASYNC_CNT VOP3_OPSEL maybeAtomic - FPClamp IntClamp ClampLo "
    "ClampHi IsPacked D16Buf FlatGlobal FPDPRounding FPAtomic IsMAI IsDOT FlatScratch IsAtomicNoRet "
    "IsAtomicRet IsWMMA TiedSourceNotRead IsNeverUniform GWS IsSWMMAC";

using Image = AMDGPU::MIMGBaseOpcodeInfo;

static constexpr std::pair<const char *, bool Image::*> image_traits[] = {
    {"ImageStore", &Image::store},
    {"ImageAtomic", &Image::atomic},
    {"ImageAtomicX2", &Image::atomic_x2},
    {"ImageSampler", &Image::sampler},
    {"ImageGradients", &Image::gradients},
    {"ImageG16", &Image::g16},
    {"ImageCoordinates", &Image::coordinates},
    {"ImageLodOrClampOrMip", &Image::lod_or_clamp_or_mip},
    {"ImageHasD16", &Image::has_d16},
    {"ImageMSAA", &Image::msaa},
    {"ImageBVH", &Image::bvh},
    {"ImageA16", &Image::a16},
    {"ImageNoReturn", &Image::no_return}};

#define MF_PREDICATE_ENTRY(function, trait) {#trait, AMDGPU::function},
static constexpr std::pair<const char *, bool (*)(unsigned)> predicate_traits[] = {
    MF_OPCODE_PREDICATES(MF_PREDICATE_ENTRY)};

namespace {

class Describer {
public:
  Describer(const Processors &known, const std::vector<unsigned> &encoding_numbers);
  void write_vocabulary(Facts &facts) const;
  void write(Facts &facts, bool pseudos) const;

private:
  // The statements that tell an opcode from others with the same operands.
  using Kind = std::vector<std::pair<std::string, Words>>;

  Words classes(const MCOperandInfo &operand) const;
  std::string operand(unsigned opcode, unsigned index) const;
  Words traits(unsigned opcode) const;
  Words register_names(ArrayRef<MCPhysReg> registers) const;
  Kind kind(unsigned opcode) const;

  const Processors &processors;
  const std::vector<unsigned> &encodings;
  Machine machine{"generic"};
  const MCInstrInfo &info = *machine.instructions;
  Words flags = words_of(flag_names), target_flags = words_of(target_flag_names);
  std::map<int, Words> modal_classes;
  std::map<unsigned, unsigned> commuting = commuting_sources(info);
};

} // namespace

Describer::Describer(const Processors &known, const std::vector<unsigned> &encoding_numbers)
    : processors(known), encodings(encoding_numbers) {
  for (unsigned opcode = 0; opcode < info.getNumOpcodes(); opcode++) {
    for (const MCOperandInfo &operand : info.get(opcode).operands())
      if (operand.isLookupRegClassByHwMode())
        modal_classes.try_emplace(operand.RegClass, classes(operand));
  }
}

// One for each hardware mode.
Words Describer::classes(const MCOperandInfo &operand) const {
  Words names;
  for (unsigned mode = 0; mode < processors.mode_count; mode++) {
    int number = info.getOpRegClassID(operand, mode);
    names.emplace_back(
        number < 0 ? "-" : machine.registers->getRegClassName(machine.registers->getRegClass(number)));
  }
  return names;
}

static std::string modal_name(int number, const Words &classes) {
  return text("{0}@{1}", *find_if(classes, [](const std::string &name) { return name != "-"; }), number);
}

std::string Describer::operand(unsigned opcode, unsigned index) const {
  const MCInstrDesc &description = info.get(opcode);
  const MCOperandInfo &operand = description.operands()[index];
  std::string word = machine.operand_name(opcode, index).str() + ':' + type_name(operand);
  if (operand.isLookupRegClassByHwMode())
    word += ':' + modal_name(operand.RegClass, classes(operand));
  else if (operand.RegClass >= 0)
    word += ':' + classes(operand)[0];
  if (int tied = description.getOperandConstraint(index, MCOI::TIED_TO); tied >= 0)
    word += text("={0}", tied);
  return description.getOperandConstraint(index, MCOI::EARLY_CLOBBER) >= 0 ? word + '!' : word;
}

Words Describer::traits(unsigned opcode) const {
  Words names;
  auto add_bits = [&](uint64_t bits, const Words &all) {
    for (; bits; bits &= bits - 1) {
      size_t bit = countr_zero(bits);
      require(bit < all.size() && all[bit] != "-", text("flag {0} has a name", bit));
      names.push_back(all[bit]);
    }
  };
  add_bits(info.get(opcode).Flags, flags);
  add_bits(info.get(opcode).TSFlags, target_flags);
  for (auto [name, holds] : predicate_traits)
    if (holds(opcode) || any_of(processors.families, [&, is = holds](const Machine &family) {
          // LLVM's table of these has only the encodings.
          return is == AMDGPU::getSMEMIsBuffer && family.encoded(opcode) >= 0 && is(family.encoded(opcode));
        }))
      names.emplace_back(name);
  if (const AMDGPU::MIMGInfo *image = AMDGPU::getMIMGInfo(opcode))
    for (auto [name, member] : image_traits)
      if (AMDGPU::getMIMGBaseOpcodeInfo(image->base_opcode)->*member)
        names.emplace_back(name);
  return names;
}

Words Describer::register_names(ArrayRef<MCPhysReg> registers) const {
  Words names;
  for (MCPhysReg reg : registers)
    names.push_back(StringRef(machine.registers->getName(reg)).lower());
  return names;
}

Describer::Kind Describer::kind(unsigned opcode) const {
  const MCInstrDesc &description = info.get(opcode);
  Words head{text("defs={0}", +description.NumDefs), text("schedule={0}", description.SchedClass),
             text("bytes={0}", +description.Size), text("encodings={0}", encodings[opcode])};
  if (auto count = commuting.find(opcode); count != commuting.end())
    head.push_back(text("commuting={0}", count->second));
  append_range(head, traits(opcode));
  Kind statements{{"kind", head},
                  {"implicit-defs", register_names(description.implicit_defs())},
                  {"implicit-uses", register_names(description.implicit_uses())}};
  if (const AMDGPU::MIMGInfo *image = AMDGPU::getMIMGInfo(opcode))
    statements.push_back({"image",
                          {text("data={0} address={1} extra={2}", +image->data_dwords, +image->address_dwords,
                                +AMDGPU::getMIMGBaseOpcodeInfo(image->base_opcode)->extra_arguments)}});
  return statements;
}

void Describer::write(Facts &facts, bool pseudos) const {
  using Kinds = MapVector<Kind, Words, std::map<Kind, unsigned>>;
  MapVector<Words, Kinds, std::map<Words, unsigned>> by_operands;
  for (unsigned opcode = 0; opcode < info.getNumOpcodes(); opcode++) {
    if (info.get(opcode).isPseudo() != pseudos)
      continue;
    Words operands{text("count={0}", info.get(opcode).NumOperands)};
    for (unsigned index = 0; index < info.get(opcode).NumOperands; index++)
      operands.push_back(operand(opcode, index));
    by_operands[operands][kind(opcode)].push_back(info.getName(opcode).str());
  }
  for (const auto &[operands, kinds] : by_operands) {
    facts.say("\noperands", operands);
    for (const auto &[statements, names] : kinds) {
      for (const auto &[head, words] : statements)
        facts.say(head, words);
      facts.say("opcodes", names);
    }
  }
}

template <typename Pairs> static Words names_in(const Pairs &pairs) {
  return Words(make_second_range(pairs).begin(), make_second_range(pairs).end());
}

void Describer::write_vocabulary(Facts &facts) const {
  Words all = flags;
  copy_if(target_flags, std::back_inserter(all), [](const std::string &name) { return name != "-"; });
  append_range(all, make_first_range(predicate_traits));
  append_range(all, make_first_range(image_traits));
  facts.say("names trait", all);
  Words named = names_in(machine.operand_names());
  erase(named, "");
  facts.say("names named", named);
  facts.say("names operand-type", Words(operand_types().begin() + 1, operand_types().end()));
  facts.say("names operand-flag",
            names_in(machine.instructions->getSerializableDirectMachineOperandTargetFlags()));
  facts.say("names memory-flag",
            names_in(machine.instructions->getSerializableMachineMemOperandTargetFlags()));
  facts.say("names target-index", names_in(machine.instructions->getSerializableTargetIndices()));
  Words intrinsics;
  for (Intrinsic::ID id = 1; id < Intrinsic::num_intrinsics; id++)
    if (!Intrinsic::isTargetIntrinsic(id) || Intrinsic::getBaseName(id).starts_with("llvm.amdgcn."))
      intrinsics.emplace_back(Intrinsic::getBaseName(id));
  facts.say("names intrinsic", intrinsics);
  for (const auto &[number, names] : modal_classes)
    facts.say("modal " + modal_name(number, names), names);
  for (uint8_t encoding = 0; const auto *dimension = AMDGPU::getMIMGDimInfoByEncoding(encoding); encoding++)
    facts.say(
        text("dimension coordinates={0} gradients={1}", +dimension->coordinates, +dimension->gradients));
}

void write_opcodes(const std::string &folder, const Processors &processors,
                   const std::vector<unsigned> &encodings) {
  Describer describer(processors, encodings);
  Facts vocabulary(folder + "/vocabulary.txt", "The words that describe opcodes and operands");
  describer.write_vocabulary(vocabulary);
  Facts pseudos(folder + "/pseudos.txt", "Pseudo and generic opcodes");
  describer.write(pseudos, true);
  Facts encoded(folder + "/encoded.txt", "Opcodes with one encoding, the image instructions among them");
  describer.write(encoded, false);
}
