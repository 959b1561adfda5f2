// What the compiler made of a program, read from its objects.

#ifndef JITBENCH_ANALYSIS_MACHINECODE_H
#define JITBENCH_ANALYSIS_MACHINECODE_H

#include "jitbench/Analysis/DataFlow.h"
#include "jitbench/Core/Findings.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <map>
#include <memory>

namespace jitbench {

class Disassembly;

/// A function of one of the objects, local or not.
struct CodeRef {
  unsigned Object = 0;
  std::string Symbol;
};

/// A variable of one of the objects that can be written.
struct DataRef {
  unsigned Object = 0;
  llvm::StringRef Symbol;
  uint64_t Size = 0;
  bool ThreadLocal = false;
};

/// Instructions of one function, by their offsets in it; both ends count.
struct CodeSpan {
  CodeRef Function;
  uint64_t First = 0;
  uint64_t Last = UINT64_MAX;
};

/// The user's file, whose lines are shown among the instructions.
struct SourceText {
  llvm::StringRef Path;
  llvm::StringRef Text;
};

struct Prediction {
  double CyclesPerIteration = 0;
  std::string Bottleneck;
  LoopLimit By = LoopLimit::Throughput;
  /// The mnemonics of the chain, or of the division.
  std::string Culprit;
};

/// How many instructions there are of each kind; a call is a branch and a
/// store.
struct InstructionMix {
  unsigned Branches = 0, Loads = 0, Stores = 0;
  /// The stores that are neither a call nor the saving of a register.
  unsigned DataStores = 0;
};

class MachineCode {
public:
  static llvm::Expected<MachineCode>
  read(llvm::ArrayRef<llvm::MemoryBufferRef> Objects);
  MachineCode(MachineCode &&) noexcept;
  MachineCode &operator=(MachineCode &&) noexcept;
  ~MachineCode();

  /// Whether the further copies of a benchmark in \p Many, beyond those in
  /// \p Few, do more than load \p Inputs values and produce a constant.
  bool copiesDoWork(const CodeRef &Few, const CodeRef &Many,
                    unsigned Inputs = 0) const;
  /// Whether the loop around a call of \p Pacer, in \p Function or in the one
  /// function that this leads to, does nothing but count.
  bool loopOnlyCounts(const CodeRef &Function, llvm::StringRef Pacer) const;
  InstructionMix mixOf(llvm::ArrayRef<uint8_t> Bytes) const;
  /// Of code that lies at \p Address in some process.
  std::vector<Operation> operationsOf(llvm::ArrayRef<uint8_t> Bytes,
                                      uint64_t Address) const;
  bool defines(const CodeRef &Function) const;
  bool calls(const CodeRef &Caller, llvm::StringRef Callee) const;
  /// Whether \p Function's loop takes the same time on any values: it has no
  /// other branch, no call, no computed address and no slow operand.
  bool ignoresValues(const CodeRef &Function) const;

  /// Equal for equal code and data, whatever their names and addresses. It
  /// covers all that \p Roots and the start-up code can reach.
  uint64_t fingerprint(llvm::ArrayRef<CodeRef> Roots) const;
  /// The bytes of \p Root and of the functions that it calls or names, in turn.
  uint64_t sizeFrom(const CodeRef &Root) const;
  /// Why the processor refuses the instruction that \p Bytes start with.
  std::string describeIllegal(llvm::ArrayRef<uint8_t> Bytes) const;
  /// Whether that is a real instruction, and no trap.
  bool needsFeature(llvm::ArrayRef<uint8_t> Bytes) const;

  /// The symbols that all of that takes from outside the objects.
  std::vector<llvm::StringRef> importsOf(llvm::ArrayRef<CodeRef> Roots) const;

  /// The variables that \p Roots reach, and \p WithStartUp that code too.
  std::vector<DataRef> variablesOf(llvm::ArrayRef<CodeRef> Roots,
                                   bool WithStartUp) const;

  /// \p Root and the functions that it reaches in the first \p Objects,
  /// demangled.
  std::string
  listReachable(const CodeRef &Root,
                llvm::function_ref<SourceText(unsigned Object)> SourceOf,
                size_t Objects) const;
  /// \p Rows receives the line of the text for each offset in the function.
  std::string list(const CodeSpan &Span, SourceText Source,
                   std::map<uint64_t, size_t> *Rows = nullptr) const;
  /// What LLVM's model of this processor makes of \p Span as a loop. An error
  /// says why there is no prediction.
  llvm::Expected<Prediction> predict(const CodeSpan &Span) const;
  /// The outermost loop of \p Function, or all of it.
  CodeSpan outerLoop(const CodeRef &Function) const;

private:
  explicit MachineCode(std::unique_ptr<Disassembly> Code);

  std::unique_ptr<Disassembly> Code;
};

} // namespace jitbench

#endif
