// The parts of LLVM's AMDGPU back end that its static libraries export and its installed headers leave out.
// These declarations must match the release: a wrong signature fails to link, a wrong layout does not.
#ifndef MF_GEN_LLVM_PRIVATE_H
#define MF_GEN_LLVM_PRIVATE_H

#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"

#include <optional>

extern "C" {
void LLVMInitializeAMDGPUTargetInfo();
void LLVMInitializeAMDGPUTarget();
void LLVMInitializeAMDGPUTargetMC();
void LLVMInitializeAMDGPUAsmParser();
}

// The functions from one opcode to another, which give -1 for none.
#define MF_OPCODE_MAPS(X)                                                                                    \
  X(getVOPe32)                                                                                               \
  X(getVOPe64)                                                                                               \
  X(getCommuteRev)                                                                                           \
  X(getCommuteOrig)                                                                                          \
  X(getSDWAOp)                                                                                               \
  X(getBasicFromSDWAOp)                                                                                      \
  X(getDPPOp32)                                                                                              \
  X(getDPPOp64)                                                                                              \
  X(getSOPKOp)                                                                                               \
  X(getAddr64Inst)                                                                                           \
  X(getIfAddr64Inst)                                                                                         \
  X(getGlobalSaddrOp)                                                                                        \
  X(getGlobalVaddrOp)                                                                                        \
  X(getFlatScratchInstSSfromSV)                                                                              \
  X(getFlatScratchInstSTfromSS)                                                                              \
  X(getFlatScratchInstSVfromSS)                                                                              \
  X(getFlatScratchInstSVfromSVS)                                                                             \
  X(getVCMPXNoSDstOp) X(getVCMPXOpFromVCMP) X(getMFMAEarlyClobberOp) X(getMFMASrcCVDstAGPROp)

// The predicates on an opcode, each with the name of its trait.
#define MF_OPCODE_PREDICATES(X)                                                                              \
  X(getMAIIsDGEMM, IsDGEMM)                                                                                  \
  X(getMAIIsGFX940XDL, IsGFX940XDL)                                                                          \
  X(getWMMAIsXDL, IsXDLWMMA)                                                                                 \
  X(getSMEMIsBuffer, IsBufferSMRD)                                                                           \
  X(isTrue16Inst, IsTrue16)                                                                                  \
  X(isMAC, IsMAC) X(isVOPD, VOPD) X(isPackedFP32Inst, IsPackedFP32) X(isDPALU_DPP32BitOpc, IsDPALU32)

namespace llvm {

class SIInstrInfo {
public:
  int pseudoToMCOpcode(int) const;
  unsigned getVALUOp(const MachineInstr &) const;
};

class SIRegisterInfo {
public:
  static const TargetRegisterClass *getSGPRClassForBitWidth(unsigned);
  const TargetRegisterClass *getVGPRClassForBitWidth(unsigned) const;
  const TargetRegisterClass *getAGPRClassForBitWidth(unsigned) const;
  const TargetRegisterClass *getVectorSuperClassForBitWidth(unsigned) const;
  unsigned getHWRegIndex(MCRegister) const;
};

namespace AMDGPU {

enum class OpName : uint8_t;
OpName getOperandIdxName(uint16_t, int16_t);

#define MF_DECLARE_MAP(function) int function(uint16_t);
MF_OPCODE_MAPS(MF_DECLARE_MAP)
#define MF_DECLARE_PREDICATE(function, trait) bool function(unsigned);
MF_OPCODE_PREDICATES(MF_DECLARE_PREDICATE)

struct MIMGInfo {
  uint16_t opcode, base_opcode;
  uint8_t encoding, data_dwords, address_dwords, address_operands;
};

struct MIMGBaseOpcodeInfo {
  int base_opcode;
  bool store, atomic, atomic_x2, sampler, gather4;
  uint8_t extra_arguments;
  bool gradients, g16, coordinates, lod_or_clamp_or_mip, has_d16, msaa, bvh, a16, no_return;
};

struct MIMGDimInfo {
  int dimension;
  uint8_t coordinates, gradients;
};

struct True16D16Info {
  unsigned pseudo, high, low;
};

// A row of the assembler's MatchTable0 and its like.
struct MatchEntry {
  uint16_t mnemonic, opcode, conversion, required_features, operand_classes[26];
};

const True16D16Info *getT16D16Helper(unsigned);
const MIMGInfo *getMIMGInfo(unsigned);
const MIMGBaseOpcodeInfo *getMIMGBaseOpcodeInfo(unsigned);
const MIMGDimInfo *getMIMGDimInfoByEncoding(uint8_t);

bool supportsScaleOffset(const MCInstrInfo &, unsigned);
unsigned getAddrSizeMIMGOp(const MIMGBaseOpcodeInfo *, const MIMGDimInfo *, bool, bool);

namespace IsaInfo {
unsigned getMaxWavesPerEU(const MCSubtargetInfo *);
unsigned getTotalNumSGPRs(const MCSubtargetInfo *);
unsigned getSGPRAllocGranule(const MCSubtargetInfo *);
unsigned getAddressableNumSGPRs(const MCSubtargetInfo *);
unsigned getTotalNumVGPRs(const MCSubtargetInfo *);
unsigned getVGPRAllocGranule(const MCSubtargetInfo *, unsigned, std::optional<bool>);
unsigned getAddressableNumVGPRs(const MCSubtargetInfo *, unsigned);
unsigned getAddressableLocalMemorySize(const MCSubtargetInfo *);
} // namespace IsaInfo
} // namespace AMDGPU
} // namespace llvm

#endif
