// Listings of machine code for people.

#include "Disassembly.h"
#include "jitbench/Target/Target.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

static std::string nameOf(const Disassembly &Code, const Instruction &I) {
  if (I.Callee)
    return demangle(I.Callee->Symbol->Name);
  if (!I.Target || I.Named->Entry->getType() != ELF::STT_SECTION)
    return demangle(I.Named->Name);
  // With a section for each variable, its name ends that of the section.
  StringRef Section = Code.sectionOf(*I.Target).Name,
            Last = Section.rsplit('.').second;
  return Last.starts_with("_Z") ? demangle(Last) : Section.str();
}

static std::string spell(const Disassembly &Code, const Instruction &I,
                         const std::map<uint64_t, size_t> &Labels) {
  std::string Text = Code.print(I);
  std::ranges::replace(Text, '\n', ' ');
  auto [Mnemonic, Given] = StringRef(Text).rsplit('\t');
  std::string Operands = Given.str();
  bool Direct = I.Traits && (I.Traits->isCall() || I.Traits->isBranch()) &&
                !Given.starts_with("*");
  // A jump may test a register, which comes before its target.
  std::string Tested =
      Given.contains(", ") ? Given.rsplit(", ").first.str() + ", " : "";
  if (Direct && (I.Callee || I.Named))
    Operands = Tested + nameOf(Code, I);
  else if (I.JumpsTo && Labels.count(*I.JumpsTo))
    Operands = Tested + ".L" + std::to_string(Labels.at(*I.JumpsTo));
  else if (size_t At = targetFamily().placeOfSymbol(Operands);
           I.Named && At != std::string::npos)
    Operands.insert(At, nameOf(Code, I) + (I.ViaGOT ? "@GOT" : ""));
  else if (I.Named)
    Operands += "  # " + nameOf(Code, I);
  return StringRef(formatv("    {0,-7} {1}", join(split(Mnemonic, '\t'), " "),
                           Operands)
                       .str())
             .rtrim()
             .str() +
         "\n";
}

/// Code from a header counts under the user's line that inlined it.
static unsigned userLine(DWARFContext &Lines, object::SectionedAddress Address,
                         StringRef File) {
  DIInliningInfo Frames = Lines.getInliningInfoForAddress(
      Address,
      {DILineInfoSpecifier::FileLineInfoKind::BaseNameOnly, DINameKind::None});
  for (unsigned I = 0; I < Frames.getNumberOfFrames(); ++I)
    if (Frames.getFrame(I).FileName == File)
      return Frames.getFrame(I).Line;
  return 0;
}

std::string MachineCode::list(const CodeSpan &Span, SourceText Source,
                              std::map<uint64_t, size_t> *Rows) const {
  std::optional<Definition> Function = Code->find(Span.Function);
  if (!Function)
    return "";
  std::vector<Instruction> Body = Code->decode(*Function, Span);
  std::map<uint64_t, size_t> Labels;
  for (const Instruction &I : Body)
    if (I.JumpsTo && !I.Callee)
      Labels[*I.JumpsTo];
  for (auto [Index, Label] : enumerate(Labels))
    Label.second = Index + 1;

  SmallVector<StringRef> Lines;
  Source.Text.split(Lines, '\n');
  StringRef File = sys::path::filename(Source.Path);
  DWARFContext *DebugInfo = Code->debugInfo(Function->Object);
  std::string Text;
  unsigned Shown = 0;
  size_t Row = 0, Counted = 0;
  for (const Instruction &I : Body) {
    if (Labels.count(I.Offset))
      Text += ".L" + std::to_string(Labels[I.Offset]) + ":\n";
    unsigned Line =
        DebugInfo
            ? userLine(*DebugInfo,
                       {Code->sectionOf(*Function).Header->sh_addr + I.Offset,
                        Function->Symbol->SectionIndex},
                       File)
            : 0;
    if (Line && Line <= Lines.size() && std::exchange(Shown, Line) != Line)
      Text += formatv("  # {0}:{1}  {2}\n", File, Line, Lines[Line - 1].trim());
    Row +=
        StringRef(Text).substr(std::exchange(Counted, Text.size())).count('\n');
    if (Rows)
      (*Rows)[I.Offset - Function->Symbol->Entry->st_value] = Row;
    Text += spell(*Code, I, Labels);
  }
  return Text;
}

std::string
MachineCode::listReachable(const CodeRef &Root,
                           function_ref<SourceText(unsigned Object)> SourceOf,
                           size_t Objects) const {
  constexpr size_t MaxFunctions = 16;
  std::optional<Definition> First = Code->find(Root);
  if (!First)
    return "";
  SetVector<std::pair<unsigned, const ElfObject::Symbol *>> Reached;
  Reached.insert({First->Object, First->Symbol});
  std::string Text;
  for (size_t I = 0; I < std::min(Reached.size(), MaxFunctions); ++I) {
    auto [Object, Symbol] = Reached[I];
    Text += (I ? demangle(Symbol->Name) : "timing loop") + ":\n" +
            list({{Object, Symbol->Name.str()}}, SourceOf(Object));
    for (const Instruction &Inst : Code->decode({Object, Symbol}))
      if (Inst.Callee && Inst.Callee->Object < Objects)
        Reached.insert({Inst.Callee->Object, Inst.Callee->Symbol});
  }
  if (Reached.size() > MaxFunctions)
    Text += "# and at least " + std::to_string(Reached.size() - MaxFunctions) +
            " more functions\n";
  return Text;
}

CodeSpan MachineCode::outerLoop(const CodeRef &Function) const {
  std::optional<CodeSpan> Widest;
  if (std::optional<Definition> Found = Code->find(Function))
    for (uint64_t Start = Found->Symbol->Entry->st_value;
         const Instruction &I : Code->decode(*Found))
      if (I.JumpsTo && !I.Callee && *I.JumpsTo >= Start &&
          *I.JumpsTo <= I.Offset &&
          (!Widest || I.Offset - *I.JumpsTo > Widest->Last - Widest->First))
        Widest = {Function, *I.JumpsTo - Start, I.Offset - Start};
  return Widest.value_or(CodeSpan{Function});
}

bool MachineCode::needsFeature(ArrayRef<uint8_t> Bytes) const {
  Instruction I = Code->decode(Bytes);
  return I.Traits && !I.Traits->isTrap();
}

std::string MachineCode::describeIllegal(ArrayRef<uint8_t> Bytes) const {
  Instruction I = Code->decode(Bytes);
  if (!I.Traits)
    return "the bytes there are no instruction";
  std::string Text = "'" + join(split(Code->print(I), '\t'), " ") + "'";
  if (I.Traits->isTrap())
    return Text + " is a trap, as for __builtin_trap or for code that should "
                  "be unreachable";
  std::string Native = targetFamily().processorFlag().str() + "native";
  for (StringRef Feature : targetFamily().featuresFor(I.Opcode, Bytes))
    if (!targetProcessor().has(Feature))
      return Text + " needs " + Feature.str() +
             ", which this processor lacks; compile with " +
             targetFamily().flagFor(Feature, false) + " or " + Native;
  return "this processor refuses " + Text + "; compile with " + Native;
}

} // namespace jitbench
