// Chooses the variables that a recording holds.

#include "Recorder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace jitbench {

/// Compilers number the statics of C, and link-time optimization those that it
/// moves.
static StringRef withoutNumber(StringRef Symbol) {
  Symbol = Symbol.split(".llvm.").first;
  auto [Stem, Last] = Symbol.rsplit('.');
  return !Last.empty() && all_of(Last, isDigit) ? Stem : Symbol;
}

/// Guards, and the books that compilers and their libraries keep.
static bool isBookkeeping(StringRef Symbol) {
  return Symbol.starts_with("_ZGV") || Symbol.starts_with("__") ||
         Symbol.starts_with("DW.ref.");
}

static RecordedVariable describeVariable(const DataRef &Data,
                                         const Benchmark &S) {
  StringRef Symbol = withoutNumber(Data.Symbol);
  RecordedVariable Own{{{.Size = Data.Size}, demangle(Symbol)}, Data.Object};
  for (const Shape &Typed : S.variables())
    if ((Data.Object == S.Object || S.From->LinkTime) &&
        (Typed.Symbol == Symbol || Typed.Symbol == Data.Symbol) &&
        Typed.Form.Size <= Data.Size)
      Own.Of = Typed;
  Own.Of.Symbol = Data.Symbol;
  Own.Of.Form.ThreadLocal = Data.ThreadLocal;
  // The static locals of two benchmarks go together.
  if (StringRef Name = Own.Of.Name; Name.consume_front(S.Found.Name + "::"))
    Own.Of.Name = "static " + Name.str();
  return Own;
}

static std::vector<RecordedVariable> variablesOf(const Benchmark &S,
                                                 bool WithStartUp) {
  std::vector<RecordedVariable> Found;
  StringMap<unsigned> Uses;
  for (const DataRef &Data : S.From->Code->variablesOf(
           {S.harnessPart(harness::Call), S.harnessPart(harness::Enter),
            S.harnessPart(harness::Make)},
           WithStartUp)) {
    if (isBookkeeping(Data.Symbol))
      continue;
    std::string &Name = Found.emplace_back(describeVariable(Data, S)).Of.Name;
    if (unsigned Count = ++Uses[Name]; Count > 1)
      Name += " (" + std::to_string(Count) + ")";
  }
  return Found;
}

StringSet<> chooseVariables(Recorder &Own, Recorder &Base) {
  StringSet<> Used, Reached;
  for (Recorder *Each : {&Own, &Base}) {
    for (const RecordedVariable &V : variablesOf(Each->Side, false))
      Used.insert(V.Of.Name);
    Each->Variables = variablesOf(Each->Side, true);
    for (const RecordedVariable &V : Each->Variables)
      Reached.insert(V.Of.Name);
  }
  for (Recorder *Each : {&Own, &Base})
    for (const Shape &Typed : Each->Side.variables())
      if (!Typed.Locator.empty() && Reached.contains(Typed.Name) &&
          none_of(Each->Variables, [&](const RecordedVariable &Known) {
            return Known.Of.Name == Typed.Name;
          }))
        Each->Variables.push_back({Typed, Each->Side.Object});
  return Used;
}

} // namespace jitbench
