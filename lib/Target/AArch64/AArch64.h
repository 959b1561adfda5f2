// The AArch64 target.

#ifndef JITBENCH_LIB_TARGET_AARCH64_AARCH64_H
#define JITBENCH_LIB_TARGET_AARCH64_AARCH64_H

#include "jitbench/Target/Target.h"

namespace jitbench {

class AArch64Target final : public Target {
  char constraintFor(ValueKind Kind, uint64_t Bytes,
                     const llvm::StringMap<bool> &Features) const override;
  std::string dependentChain(unsigned Cycles) const override;
  llvm::StringRef idleClobbers() const override { return ""; }
  llvm::StringRef processorFlag() const override { return "-mcpu="; }
  std::string flagFor(llvm::StringRef Feature, bool On) const override {
    return (On ? "-march=armv8.2-a+" : "-march=armv8-a+no") + Feature.str();
  }
  llvm::StringRef headerFor(llvm::StringRef Word) const override;
  Reach reachOf(uint32_t RelocationType) const override;
  bool isLarge(const ElfObject::Section &) const override { return false; }
  llvm::Error relaxThreadLocals(ElfObject &Object,
                                ThreadOffsetFinder OffsetOf) const override;
  bool isNarrow(const llvm::jitlink::Edge &E) const override;
  void bypassStubs(llvm::jitlink::LinkGraph &G) const override;
  Conventions conventions() const override { return {.Decodes = "+all"}; }
  InstructionRole roleOf(const llvm::MCInst &I, llvm::StringRef Opcode,
                         const llvm::MCInstrDesc &Traits,
                         const llvm::MCRegisterInfo &Registers) const override;
  InstructionRole::Register
  roleOf(llvm::MCRegister Register,
         const llvm::MCRegisterInfo &Registers) const override;
  unsigned numberOf(llvm::MCRegister Register,
                    const llvm::MCRegisterInfo &Registers) const override;
  llvm::SmallVector<llvm::StringRef>
  featuresFor(llvm::StringRef Opcode,
              llvm::ArrayRef<uint8_t> Bytes) const override;
  llvm::ArrayRef<llvm::StringLiteral> helpfulFeatures() const override;
  size_t placeOfSymbol(llvm::StringRef) const override {
    return llvm::StringRef::npos;
  }
};

} // namespace jitbench

#endif
