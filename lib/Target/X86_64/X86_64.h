// The x86-64 target.

#ifndef JITBENCH_LIB_TARGET_X86_64_X86_64_H
#define JITBENCH_LIB_TARGET_X86_64_X86_64_H

#include "jitbench/Target/Target.h"

namespace jitbench {

class X86Target final : public Target {
  char constraintFor(ValueKind Kind, uint64_t Bytes,
                     const llvm::StringMap<bool> &Features) const override;
  std::string dependentChain(unsigned Cycles) const override;
  llvm::StringRef idleClobbers() const override {
    return "~{dirflag},~{fpsr},";
  }
  llvm::StringRef processorFlag() const override { return "-march="; }
  std::string flagFor(llvm::StringRef Feature, bool On) const override {
    return (On ? "-m" : "-mno-") + Feature.str();
  }
  llvm::StringRef headerFor(llvm::StringRef Word) const override;
  Conventions conventions() const override {
    return {.CallsPush = true, .CountsFromEnd = true};
  }
  unsigned numberOf(llvm::MCRegister Register,
                    const llvm::MCRegisterInfo &Registers) const override;
  Reach reachOf(uint32_t RelocationType) const override;
  bool isLarge(const ElfObject::Section &S) const override;
  llvm::Error relaxThreadLocals(ElfObject &Object,
                                ThreadOffsetFinder OffsetOf) const override;
  bool isNarrow(const llvm::jitlink::Edge &E) const override;
  InstructionRole roleOf(const llvm::MCInst &I, llvm::StringRef Opcode,
                         const llvm::MCInstrDesc &Traits,
                         const llvm::MCRegisterInfo &Registers) const override;
  InstructionRole::Register
  roleOf(llvm::MCRegister Register,
         const llvm::MCRegisterInfo &Registers) const override;
  llvm::SmallVector<llvm::StringRef>
  featuresFor(llvm::StringRef Opcode,
              llvm::ArrayRef<uint8_t> Bytes) const override;
  llvm::ArrayRef<llvm::StringLiteral> helpfulFeatures() const override;
  size_t placeOfSymbol(llvm::StringRef Operands) const override;
};

} // namespace jitbench

#endif
