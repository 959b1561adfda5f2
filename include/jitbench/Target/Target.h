// All that the tool knows about one processor family. A folder of lib/Target
// implements this and Runtime.h.

#ifndef JITBENCH_TARGET_TARGET_H
#define JITBENCH_TARGET_TARGET_H

#include "jitbench/Object/ElfObject.h"
#include "jitbench/Target/Processor.h"
#include "llvm/MC/MCInst.h"

namespace llvm {
class MCInstrDesc;
class MCRegisterInfo;
namespace jitlink {
class Edge;
class LinkGraph;
} // namespace jitlink
} // namespace llvm

namespace jitbench {

/// What an instruction is for, as far as telling work from none needs it.
struct InstructionRole {
  enum {
    Computes,
    /// Padding, or keeping up a stack frame.
    Bookkeeping,
    MakesConstant,
    TakesAddress,
    Moves,
    /// Like a move, but into another form.
    Converts
  } Kind = Computes;
  enum Register { Other, StackPointer, FramePointer, ProgramCounter, Zero };
  /// What it writes, and what its memory operand counts from.
  Register Written = Other, Base = Other;
  /// What it moves, unless it loads.
  llvm::MCOperand Source;
  /// From which operand on they make up an address, where LLVM does not say.
  unsigned FirstOfAddress = UINT_MAX;
  /// Its first result is the register of its address, moved on.
  bool Advances = false;
  /// It is a nop that only its place can tell from somebody's own.
  bool PadsOrWorks = false;
  /// Whether its time depends on the values of its operands.
  bool TimeVaries = false;
  /// How far it takes a value towards one that follows no pattern: a product a
  /// step, and a quotient all the way.
  unsigned Mixing = 0;
  /// An exclusive or takes it a step too, if both operands stem from one value.
  bool Toggles = false;
  static constexpr unsigned FullyMixed = 4;
};

class Target {
public:
  virtual ~Target() = default;

  // Compiling

  enum class ValueKind { Integer, Float, LongDouble, Vector };
  /// The asm constraint of a register that holds such a value, or zero.
  virtual char constraintFor(ValueKind Kind, uint64_t Bytes,
                             const llvm::StringMap<bool> &Features) const = 0;
  /// A statement that takes so many cycles, and waits for its own last run.
  virtual std::string dependentChain(unsigned Cycles) const = 0;
  /// That part of the constraints which Clang adds to an asm statement, in IR,
  /// which makes no difference to an empty one.
  virtual llvm::StringRef idleClobbers() const = 0;

  /// Starts the flag that names a processor, or "native".
  virtual llvm::StringRef processorFlag() const = 0;
  virtual std::string flagFor(llvm::StringRef Feature, bool On) const = 0;
  /// The header of intrinsics that a word of source is from, if any.
  virtual llvm::StringRef headerFor(llvm::StringRef Word) const = 0;

  // Linking

  enum class Reach {
    Anywhere,
    /// Names a symbol's entry in the global offset table.
    ViaGOT,
    /// Within 2 GiB of the field.
    Near,
    /// Within the first 2 GiB.
    Low
  };
  virtual Reach reachOf(uint32_t RelocationType) const = 0;
  /// Whether it may lie out of the reach of small code.
  virtual bool isLarge(const ElfObject::Section &S) const = 0;
  /// Gives a thread-local variable's distance from the thread pointer.
  using ThreadOffsetFinder =
      llvm::function_ref<std::optional<int64_t>(const ElfObject::Symbol &)>;
  /// Rewrites every thread-local access into an executable's local-exec form.
  virtual llvm::Error relaxThreadLocals(ElfObject &Object,
                                        ThreadOffsetFinder OffsetOf) const = 0;
  /// Whether JITLink would put an address into 32 bits, and make no stub.
  virtual bool isNarrow(const llvm::jitlink::Edge &E) const = 0;

  /// Once addresses are known, lets calls go straight to what they can reach.
  virtual void bypassStubs(llvm::jitlink::LinkGraph &G) const {}

  // Reading machine code

  struct Conventions {
    /// The features with which LLVM decodes every instruction.
    llvm::StringRef Decodes;
    /// A call stores its return address, and a jump counts from its own end.
    bool CallsPush = false, CountsFromEnd = false;
  };
  virtual Conventions conventions() const = 0;
  /// The same for all registers that overlap.
  virtual unsigned numberOf(llvm::MCRegister Register,
                            const llvm::MCRegisterInfo &Registers) const = 0;

  /// \p Opcode is LLVM's name for it.
  virtual InstructionRole
  roleOf(const llvm::MCInst &I, llvm::StringRef Opcode,
         const llvm::MCInstrDesc &Traits,
         const llvm::MCRegisterInfo &Registers) const = 0;
  virtual InstructionRole::Register
  roleOf(llvm::MCRegister Register,
         const llvm::MCRegisterInfo &Registers) const = 0;
  /// The processor features that an instruction needs, by LLVM's names, the
  /// most particular first.
  virtual llvm::SmallVector<llvm::StringRef>
  featuresFor(llvm::StringRef Opcode, llvm::ArrayRef<uint8_t> Bytes) const = 0;

  /// The features that most often make code faster, the most widespread first.
  virtual llvm::ArrayRef<llvm::StringLiteral> helpfulFeatures() const = 0;

  /// Where a symbol's name goes among printed operands, or npos.
  virtual size_t placeOfSymbol(llvm::StringRef Operands) const = 0;

protected:
  /// That of an operand, which need not be a register or be there at all.
  InstructionRole::Register
  roleAt(const llvm::MCInst &I, size_t Index,
         const llvm::MCRegisterInfo &Registers) const {
    return Index < I.size() && I.getOperand(Index).isReg()
               ? roleOf(I.getOperand(Index).getReg(), Registers)
               : InstructionRole::Other;
  }
};

/// That of targetProcessor().
const Target &targetFamily();

} // namespace jitbench

#endif
