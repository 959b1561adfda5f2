// Adds to a module as text. Another version of LLVM could not read the module
// back once this one had upgraded it, but it can read a harness.

#include "Module.h"
#include "jitbench/ABI/Harness.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitbench {

void keepInText(std::string &Module, ArrayRef<GlobalValue *> Values) {
  if (Values.empty())
    return;
  std::string List;
  raw_string_ostream Out(List);
  interleaveComma(Values, Out,
                  [&](const GlobalValue *V) { V->printAsOperand(Out); });

  constexpr StringLiteral Start = "\n@llvm.compiler.used = appending global [";
  size_t At = StringRef(Module).find(Start), Count = 0;
  StringRef Old =
      StringRef(Module).substr(At).substr(Start.size()).split('\n').first;
  size_t Length = Start.size() + Old.size();
  if (!Old.consumeInteger(10, Count) && Count)
    Out << ", " << Old.split("] [").second.rsplit(']').first;
  Module.replace(std::min(At, Module.size()), Length,
                 Start.str() + std::to_string(Count + Values.size()) +
                     " x ptr] [" + List + "], section \"llvm.metadata\"\n");
}

/// Moves the numbers of metadata and attributes clear of the module's own.
static std::string renumber(StringRef Line) {
  constexpr uint64_t Offset = 1'000'000'000;
  std::string Text;
  for (bool Quoted = false; !Line.empty();) {
    char C = Line.front();
    Text += C;
    Line = Line.drop_front();
    Quoted ^= C == '"';
    if (uint64_t Number = 0;
        !Quoted && (C == '!' || C == '#') && !Line.consumeInteger(10, Number))
      Text += std::to_string(Offset + Number);
  }
  return Text + "\n";
}

std::string printHarness(Module &M, StringRef Original) {
  StripDebugInfo(M);
  for (NamedMDNode &Node : make_early_inc_range(M.named_metadata()))
    Node.eraseFromParent();
  for (GlobalObject &G : M.global_objects())
    G.clearMetadata();
  for (Function &F : M) {
    if (!F.getName().starts_with(harness::Prefix)) {
      F.deleteBody();
      F.setAttributes({});
    }
    // Older versions spell this otherwise, and a call can do without it.
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        for (unsigned Number = 0; Number < Call->arg_size(); ++Number)
          Call->removeParamAttr(Number, Attribute::Captures);
  }

  std::string Whole, Text = "\n";
  raw_string_ostream(Whole) << M;
  bool InBody = false;
  for (StringRef Line : split(Whole, '\n')) {
    InBody |= Line.starts_with("define ");
    StringRef Name = Line.substr(Line.find('@')).split('(').first;
    if (InBody || Line.starts_with("!") || Line.starts_with("attributes ") ||
        (Line.starts_with("@") &&
         Line.substr(1).starts_with(harness::Prefix)) ||
        (Line.starts_with("declare ") &&
         Name.starts_with("@llvm.threadlocal") && !Original.contains(Name)))
      Text += renumber(Line);
    InBody &= Line != "}";
  }
  return Text;
}

} // namespace jitbench
