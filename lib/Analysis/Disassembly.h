// Decodes the functions of relocatable objects.

#ifndef JITBENCH_LIB_ANALYSIS_DISASSEMBLY_H
#define JITBENCH_LIB_ANALYSIS_DISASSEMBLY_H

#include "jitbench/Analysis/MachineCode.h"
#include "jitbench/Object/ElfObject.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrDesc.h"

namespace llvm {
class DWARFContext;
class MCInstrAnalysis;
class MCInstrInfo;
class MCRegisterInfo;
class MCSubtargetInfo;
} // namespace llvm

namespace jitbench {

struct Instruction {
  llvm::MCInst Decoded;
  /// Null where the bytes are no instruction.
  const llvm::MCInstrDesc *Traits = nullptr;
  /// LLVM's name for the opcode, such as MOV32rm.
  llvm::StringRef Opcode;
  /// Within the section.
  uint64_t Offset = 0;
  uint64_t Size = 0;
  /// What its relocation names, and where the program defines that.
  const ElfObject::Symbol *Named = nullptr;
  std::optional<Definition> Target;
  /// Whether it loads the address of Named, rather than its contents.
  bool ViaGOT = false;
  /// The offset to which a jump without a relocation leads.
  std::optional<uint64_t> JumpsTo;
  /// The function of the program that it calls, or jumps to.
  std::optional<Definition> Callee;
};

class Disassembly {
public:
  explicit Disassembly(std::vector<ElfObject> Copies);
  ~Disassembly();

  std::optional<Definition> find(const CodeRef &Function) const;
  std::optional<Definition> functionAt(unsigned Object, unsigned Section,
                                       uint64_t Offset) const;

  /// The first instruction of \p Bytes, which belong to no object.
  Instruction decode(llvm::ArrayRef<uint8_t> Bytes) const;
  std::vector<Instruction> decode(Definition Function) const;
  std::vector<Instruction> decode(Definition Function,
                                  const CodeSpan &Span) const;
  const ElfObject::Section &sectionOf(Definition D) const {
    return Objects[D.Object].Sections[D.Symbol->SectionIndex];
  }
  InstructionMix mixOf(llvm::ArrayRef<uint8_t> Bytes) const;
  std::string print(const Instruction &I) const;
  const llvm::MCRegisterInfo &registers() const;
  const llvm::MCInstrInfo &opcodes() const;
  const llvm::MCInstrAnalysis &flow() const;
  std::unique_ptr<llvm::MCSubtargetInfo> describeHost() const;
  /// Null if it cannot be read.
  llvm::DWARFContext *debugInfo(unsigned Object);

  const std::vector<ElfObject> Objects;
  const Definitions Defined;

private:
  struct Tools;

  void resolve(Instruction &I, Definition Within,
               const ElfObject::Relocation *R) const;

  std::unique_ptr<Tools> MC;
  std::vector<llvm::StringMap<const ElfObject::Symbol *>> ByName;
  llvm::DenseMap<std::tuple<unsigned, unsigned, uint64_t>,
                 const ElfObject::Symbol *>
      ByPlace;
};

} // namespace jitbench

#endif
