#include "jitbench/Target/Processor.h"
#include "AArch64/AArch64.h"
#include "X86_64/X86_64.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include <mutex>

using namespace llvm;

namespace jitbench {

bool Processor::has(StringRef Feature) const {
  return is_contained(Features, "+" + Feature.str());
}

const Processor &ownProcessor() {
  static const Processor Own = [] {
    Processor Found{sys::getDefaultTargetTriple(), sys::getHostCPUName().str()};
    for (const auto &[Feature, Present] : sys::getHostCPUFeatures())
      Found.Features.push_back((Present ? "+" : "-") + Feature.str());
    sort(Found.Features);
    return Found;
  }();
  return Own;
}

static std::optional<Processor> Chosen;

const Processor &targetProcessor() { return Chosen ? *Chosen : ownProcessor(); }

void setTargetProcessor(Processor Other) {
  // Each build of LLVM has its own name for a system, and finds headers by it.
  if (Triple(Other.Triple).getArch() == Triple(ownProcessor().Triple).getArch())
    Other.Triple = ownProcessor().Triple;
  else
    Other.Triple = (Triple(Other.Triple).getArchName() + "-linux-gnu").str();
  expectedMachine() =
      ELF::convertTripleArchTypeToEMachine(Triple(Other.Triple).getArch());
  Chosen = std::move(Other);
}

bool isCrossCompiling() {
  return targetProcessor().Triple != ownProcessor().Triple;
}

const Target &targetFamily() {
  static const X86Target X86;
  static const AArch64Target AArch64;
  if (StringRef(targetProcessor().Triple).starts_with("aarch64"))
    return AArch64;
  return X86;
}

void initializeTargets() {
  static std::once_flag Once;
  std::call_once(Once, [] {
    for (void (*Initialize)() :
         {LLVMInitializeX86TargetInfo, LLVMInitializeX86Target,
          LLVMInitializeX86TargetMC, LLVMInitializeX86AsmPrinter,
          LLVMInitializeX86AsmParser, LLVMInitializeX86Disassembler,
          LLVMInitializeAArch64TargetInfo, LLVMInitializeAArch64Target,
          LLVMInitializeAArch64TargetMC, LLVMInitializeAArch64AsmPrinter,
          LLVMInitializeAArch64AsmParser, LLVMInitializeAArch64Disassembler})
      Initialize();
  });
}

} // namespace jitbench
