// The optimized IR of a benchmark, for --ir.

#include "Compilers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/FormattedStream.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

constexpr StringLiteral WeightsMark = "  ; !prof ";

namespace {
class SourceLines : public AssemblyAnnotationWriter {
public:
  explicit SourceLines(const CompileJob &Job)
      : File(sys::path::filename(Job.Path)) {
    if (Job.Kind != Language::IR)
      StringRef(Job.Text).split(Lines, '\n');
  }

  void emitInstructionAnnot(const Instruction *I,
                            formatted_raw_ostream &Out) override {
    // Code from a header shows under the user's line that inlined it.
    const DILocation *At = I->getDebugLoc();
    while (At && sys::path::filename(At->getFilename()) != File)
      At = At->getInlinedAt();
    if (At && At->getLine() && At->getLine() <= Lines.size() &&
        std::exchange(Shown, At->getLine()) != At->getLine())
      Out << "  ; " << File << ":" << Shown << "  " << Lines[Shown - 1].trim()
          << "\n";
  }

  void printInfoComment(const Value &V, formatted_raw_ostream &Out) override {
    SmallVector<uint32_t> Weights;
    if (const auto *I = dyn_cast<Instruction>(&V);
        I && extractBranchWeights(*I, Weights))
      interleave(Weights, Out << WeightsMark, " : ");
  }

private:
  StringRef File;
  SmallVector<StringRef> Lines;
  unsigned Shown = 0;
};
} // namespace

/// Demangles names, and drops the references to metadata that is not shown.
static std::string tidy(StringRef Text) {
  std::string Result;
  for (StringRef Line : split(Text, '\n')) {
    StringRef Weights = Line.substr(Line.find(WeightsMark));
    Line = Line.drop_back(Weights.size());
    if (!Line.starts_with("  ; "))
      Line = Line.substr(0, std::min(Line.find(", !"), Line.find(" !dbg")));
    for (size_t At = 0; (At = Line.find("@_Z")) != StringRef::npos;) {
      StringRef Name = Line.substr(At + 1).take_while(
          [](char C) { return isAlnum(C) || C == '_' || C == '.'; });
      Result += Line.take_front(At).str() + "@\"" + demangle(Name) + "\"";
      Line = Line.substr(At + 1 + Name.size());
    }
    Result += (Line + Weights + "\n").str();
  }
  return StringRef(Result).trim().str() + "\n";
}

std::string listIR(Module &M, const FoundBenchmark &B, const CompileJob &Job) {
  std::string Name = B.Harness + harness::Loops[0];
  SetVector<const Function *> Reached;
  // A name from an asm label carries a mark that keeps it from being mangled.
  for (const std::string &Spelling : {Name, "\1" + Name})
    if (const Function *Loop = M.getFunction(Spelling))
      Reached.insert(Loop);

  std::string Text;
  raw_string_ostream Out(Text);
  for (size_t I = 0; I < Reached.size(); ++I) {
    SourceLines Annotator(Job);
    Reached[I]->print(Out, &Annotator);
    Out << "\n";
    for (const Instruction &Inst : instructions(Reached[I]))
      if (const auto *Call = dyn_cast<CallBase>(&Inst))
        if (const Function *Callee = Call->getCalledFunction();
            Callee && !Callee->isDeclaration())
          Reached.insert(Callee);
  }
  return tidy(Text);
}

} // namespace jitbench
