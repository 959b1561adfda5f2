#include "Disassembly.h"
#include "jitbench/Target/Target.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

namespace jitbench {

static const llvm::Target &findBackEnd(const Triple &Platform) {
  initializeTargets();
  std::string Problem;
  return *TargetRegistry::lookupTarget(Platform, Problem);
}

struct Disassembly::Tools {
  Triple Platform{targetProcessor().Triple};
  const llvm::Target &Family = findBackEnd(Platform);
  MCTargetOptions Options;
  std::unique_ptr<MCRegisterInfo> Registers{Family.createMCRegInfo(Platform)};
  std::unique_ptr<MCAsmInfo> Syntax{
      Family.createMCAsmInfo(*Registers, Platform, Options)};
  std::unique_ptr<MCSubtargetInfo> Processor{Family.createMCSubtargetInfo(
      Platform, "", targetFamily().conventions().Decodes)};
  std::unique_ptr<MCInstrInfo> Opcodes{Family.createMCInstrInfo()};
  MCContext Context{Platform, Syntax.get(), Registers.get(), Processor.get()};
  std::unique_ptr<MCDisassembler> Decoder{
      Family.createMCDisassembler(*Processor, Context)};
  std::unique_ptr<MCInstrAnalysis> Flow{
      Family.createMCInstrAnalysis(Opcodes.get())};
  std::unique_ptr<MCInstPrinter> Printer{
      Family.createMCInstPrinter(Platform, 0, *Syntax, *Opcodes, *Registers)};
  std::map<unsigned, std::pair<std::unique_ptr<object::ObjectFile>,
                               std::unique_ptr<DWARFContext>>>
      DebugInfo;
};

/// Debug information is looked up by address alone, so no two functions may
/// share one.
static std::vector<ElfObject> spreadOut(std::vector<ElfObject> Objects) {
  for (ElfObject &Object : Objects)
    for (uint64_t Next = 1; ElfObject::Section &S : Object.Sections)
      if (S.has(ELF::SHF_EXECINSTR))
        S.Header->sh_addr = std::exchange(Next, Next + S.Bytes.size());
  return Objects;
}

Disassembly::Disassembly(std::vector<ElfObject> Copies)
    : Objects(spreadOut(std::move(Copies))), Defined(Objects),
      MC(std::make_unique<Tools>()), ByName(Objects.size()) {
  for (unsigned I = 0; I < Objects.size(); ++I)
    for (const ElfObject::Symbol &S : Objects[I].Symbols)
      if (S.SectionIndex && S.Entry->getType() == ELF::STT_FUNC) {
        ByName[I][S.Name] = &S;
        ByPlace.try_emplace({I, S.SectionIndex, S.Entry->st_value}, &S);
      }
}

Disassembly::~Disassembly() = default;

std::optional<Definition> Disassembly::find(const CodeRef &Function) const {
  if (const ElfObject::Symbol *S =
          ByName[Function.Object].lookup(Function.Symbol))
    return Definition{Function.Object, S};
  return std::nullopt;
}

std::optional<Definition> Disassembly::functionAt(unsigned Object,
                                                  unsigned Section,
                                                  uint64_t Offset) const {
  if (const ElfObject::Symbol *S = ByPlace.lookup({Object, Section, Offset}))
    return Definition{Object, S};
  return std::nullopt;
}

void Disassembly::resolve(Instruction &I, Definition Within,
                          const ElfObject::Relocation *R) const {
  bool Transfers = I.Traits && (I.Traits->isCall() || I.Traits->isBranch());
  if (!R) {
    uint64_t To = 0;
    if (Transfers &&
        MC->Flow->evaluateBranch(I.Decoded, I.Offset, I.Size, To)) {
      I.JumpsTo = To;
      if (I.Traits->isCall() || To != Within.Symbol->Entry->st_value)
        I.Callee = functionAt(Within.Object, Within.Symbol->SectionIndex, To);
    }
    return;
  }
  I.Named = &Objects[Within.Object].target(*R);
  I.Target = Defined.resolve(Within.Object, *I.Named);
  I.ViaGOT = targetFamily().reachOf(R->getType()) == Target::Reach::ViaGOT;
  // The addend counts from the field, and the processor may from the next
  // instruction.
  uint64_t Rest = targetFamily().conventions().CountsFromEnd
                      ? I.Offset + I.Size - R->r_offset
                      : 0;
  if (Transfers && I.Target &&
      I.Target->Symbol->Entry->getType() != ELF::STT_GNU_IFUNC)
    I.Callee =
        functionAt(I.Target->Object, I.Target->Symbol->SectionIndex,
                   I.Target->Symbol->Entry->st_value + R->r_addend + Rest);
}

std::vector<Instruction> Disassembly::decode(Definition Function) const {
  const ElfObject::Section &Section = sectionOf(Function);
  std::map<uint64_t, const ElfObject::Relocation *> Relocations;
  for (const ElfObject::Relocation &R : Section.Relocations)
    Relocations[R.r_offset] = &R;

  std::vector<Instruction> Body;
  const ELF::Elf64_Sym &Entry = *Function.Symbol->Entry;
  uint64_t End =
      std::min<uint64_t>(Entry.st_value + Entry.st_size, Section.Bytes.size());
  for (uint64_t At = Entry.st_value; At < End; At += Body.back().Size) {
    Instruction &I =
        Body.emplace_back(decode(Section.Bytes.slice(At, End - At)));
    I.Offset = At;
    I.Size = std::max<uint64_t>(I.Size, 1);
    auto Next = Relocations.lower_bound(At);
    resolve(I, Function,
            Next != Relocations.end() && Next->first < At + I.Size
                ? Next->second
                : nullptr);
  }
  return Body;
}

std::vector<Instruction> Disassembly::decode(Definition Function,
                                             const CodeSpan &Span) const {
  std::vector<Instruction> Body = decode(Function);
  erase_if(Body, [&](const Instruction &I) {
    uint64_t Offset = I.Offset - Function.Symbol->Entry->st_value;
    return Offset < Span.First || Offset > Span.Last;
  });
  return Body;
}

Instruction Disassembly::decode(ArrayRef<uint8_t> Bytes) const {
  Instruction I;
  if (MC->Decoder->getInstruction(I.Decoded, I.Size, Bytes, 0, nulls()) ==
      MCDisassembler::Success) {
    I.Traits = &MC->Opcodes->get(I.Decoded.getOpcode());
    I.Opcode = MC->Opcodes->getName(I.Decoded.getOpcode());
  }
  return I;
}

std::string Disassembly::print(const Instruction &I) const {
  if (!I.Traits)
    return "# not an instruction";
  std::string Text;
  raw_string_ostream Out(Text);
  MC->Printer->printInst(&I.Decoded, I.Offset, "", *MC->Processor, Out);
  return StringRef(Text).trim().str();
}

const MCRegisterInfo &Disassembly::registers() const { return *MC->Registers; }
const MCInstrInfo &Disassembly::opcodes() const { return *MC->Opcodes; }
const MCInstrAnalysis &Disassembly::flow() const { return *MC->Flow; }

std::unique_ptr<MCSubtargetInfo> Disassembly::describeHost() const {
  return std::unique_ptr<MCSubtargetInfo>(MC->Family.createMCSubtargetInfo(
      MC->Platform, targetProcessor().Name, ""));
}

DWARFContext *Disassembly::debugInfo(unsigned Object) {
  auto &[File, Context] = MC->DebugInfo[Object];
  if (!File && !errorToBool(object::ObjectFile::createObjectFile(
                                Objects[Object].buffer())
                                .moveInto(File)))
    Context = DWARFContext::create(*File);
  return Context.get();
}

MachineCode::MachineCode(std::unique_ptr<Disassembly> Code)
    : Code(std::move(Code)) {}
MachineCode::MachineCode(MachineCode &&) noexcept = default;
MachineCode &MachineCode::operator=(MachineCode &&) noexcept = default;
MachineCode::~MachineCode() = default;

Expected<MachineCode> MachineCode::read(ArrayRef<MemoryBufferRef> Objects) {
  Expected<std::vector<ElfObject>> Copies = copyObjects(Objects);
  if (!Copies)
    return Copies.takeError();
  return MachineCode(std::make_unique<Disassembly>(std::move(*Copies)));
}

bool MachineCode::calls(const CodeRef &Caller, StringRef Callee) const {
  std::optional<Definition> Function = Code->find(Caller);
  // An optimizer's clone has the name of its original and a suffix.
  return Function && any_of(Code->decode(*Function), [&](const Instruction &I) {
           const ElfObject::Symbol *To = I.Callee ? I.Callee->Symbol : I.Named;
           return To && To->Name.split('.').first == Callee;
         });
}

InstructionMix Disassembly::mixOf(ArrayRef<uint8_t> Bytes) const {
  InstructionMix Mix;
  MCInst Decoded;
  for (uint64_t Size = 0;
       !Bytes.empty() &&
       MC->Decoder->getInstruction(Decoded, Size, Bytes, 0, nulls());
       Bytes = Bytes.drop_front(Size)) {
    const MCInstrDesc &Traits = opcodes().get(Decoded.getOpcode());
    Mix.Branches += Traits.isBranch() || Traits.isCall() || Traits.isReturn();
    bool Pushes = targetFamily().conventions().CallsPush,
         KeepsFrame = Traits.NumImplicitUses, Accesses = true;
    if (!Pushes) {
      InstructionRole Role = targetFamily().roleOf(
          Decoded, opcodes().getName(Decoded.getOpcode()), Traits, registers());
      KeepsFrame = Role.Kind == InstructionRole::Bookkeeping;
      // To LLVM, hints and barriers may load and store too.
      Accesses = Role.FirstOfAddress != UINT_MAX;
    }
    Mix.Loads +=
        (Accesses && Traits.mayLoad()) || (Pushes && Traits.isReturn());
    Mix.Stores +=
        (Accesses && Traits.mayStore()) || (Pushes && Traits.isCall());
    Mix.DataStores += Accesses && Traits.mayStore() && !KeepsFrame;
    Decoded.clear();
  }
  return Mix;
}

InstructionMix MachineCode::mixOf(ArrayRef<uint8_t> Bytes) const {
  return Code->mixOf(Bytes);
}

} // namespace jitbench
