// Runs a loop through llvm-mca's model.

#include "Disassembly.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MCA/Context.h"
#include "llvm/MCA/InstrBuilder.h"
#include "llvm/MCA/Support.h"

using namespace llvm;

namespace jitbench {

namespace {
/// Counts the cycles in which instructions had to wait, by their cause.
struct PressureCounter : mca::HWEventListener {
  using HWEventListener::onEvent;
  void onEvent(const mca::HWPressureEvent &Event) override {
    bool ForUnits = Event.Reason == mca::HWPressureEvent::RESOURCES;
    (ForUnits ? UnitsNow : DataNow) = true;
    BusyUnits |= Event.ResourceMask;
  }
  void onCycleEnd() override {
    Units += std::exchange(UnitsNow, false);
    Data += std::exchange(DataNow, false);
  }

  bool UnitsNow = false, DataNow = false;
  unsigned Units = 0, Data = 0;
  uint64_t BusyUnits = 0;
};
} // namespace

constexpr double SignificantWait = 0.2;

/// The instructions of one pass that lie on the longest chain through the
/// registers of many passes. \p Cycles receives what they take.
static std::vector<size_t>
findChain(ArrayRef<std::unique_ptr<mca::Instruction>> Body,
          const MCRegisterInfo &Registers, const MCSubtargetInfo &Host,
          int &Cycles) {
  constexpr size_t Passes = 8;
  struct Step {
    int Start = 0;
    std::optional<size_t> After;
  };
  std::vector<Step> Steps(Passes * Body.size());
  std::map<MCRegUnit, std::pair<size_t, const mca::WriteState *>> Writers;
  auto UnitOf = [&](MCPhysReg Register) {
    return *Registers.regunits(Register).begin();
  };
  for (auto [Index, Own] : enumerate(Steps)) {
    const mca::Instruction &I = *Body[Index % Body.size()];
    for (const mca::ReadState &Read : I.getUses()) {
      auto Found = Read.getRegisterID() && !Read.isIndependentFromDef()
                       ? Writers.find(UnitOf(Read.getRegisterID()))
                       : Writers.end();
      if (Found == Writers.end())
        continue;
      auto [Before, Write] = Found->second;
      const mca::ReadDescriptor &Use = Read.getDescriptor();
      if (int Ready =
              Steps[Before].Start + static_cast<int>(Write->getLatency()) -
              Host.getReadAdvanceCycles(
                  Host.getSchedModel().getSchedClassDesc(Use.SchedClassID),
                  Use.UseIndex, Write->getWriteResourceID());
          Ready >= Own.Start)
        Own = {Ready, Before};
    }
    for (const mca::WriteState &Write : I.getDefs())
      if (Write.getRegisterID())
        Writers[UnitOf(Write.getRegisterID())] = {Index, &Write};
  }
  std::vector<size_t> Whole;
  for (std::optional<size_t> At =
           std::ranges::max_element(Steps, {}, &Step::Start) - Steps.begin();
       At && !Steps.empty(); At = Steps[*At].After)
    Whole.push_back(*At);
  // Where passes do not wait for each other, the chain lies within one.
  size_t Pass = Whole.empty() ? 0 : Whole[Whole.size() / 2] / Body.size();
  std::vector<size_t> Chain;
  for (size_t At : reverse(Whole))
    if (const Step &Own = Steps[At]; At / Body.size() == Pass) {
      Chain.push_back(At % Body.size());
      Cycles += Own.After ? Own.Start - Steps[*Own.After].Start : 0;
    }
  return Chain;
}

/// Such as "8 × addss → mulss".
static std::string describeChain(ArrayRef<std::string> Names) {
  constexpr size_t MaxParts = 8;
  std::vector<std::string> Parts;
  while (!Names.empty() && Parts.size() < MaxParts) {
    size_t Run =
        Names.take_while([&](StringRef Name) { return Name == Names.front(); })
            .size();
    Parts.push_back((Run > 1 ? std::to_string(Run) + " × " : "") +
                    Names.front());
    Names = Names.drop_front(Run);
  }
  return join(Parts, " → ") + (Names.empty() ? "" : " → …");
}

static std::string describe(const PressureCounter &Waits, unsigned Cycles,
                            const MCSchedModel &Model) {
  if (Waits.Units < SignificantWait * Cycles || !Waits.BusyUnits)
    return "instruction throughput";
  std::vector<uint64_t> Masks(Model.getNumProcResourceKinds());
  mca::computeProcResourceMasks(Model, Masks);
  std::vector<StringRef> Names;
  // The mask of a group has its units' bits too.
  for (auto [Index, Mask] : enumerate(Masks))
    if (has_single_bit(Mask) && Mask & Waits.BusyUnits)
      Names.emplace_back(Model.getProcResource(Index)->Name);
  return "execution units (" + join(Names, ", ") + ")";
}

Expected<Prediction> MachineCode::predict(const CodeSpan &Span) const {
  constexpr unsigned Iterations = 100;
  std::unique_ptr<MCSubtargetInfo> Host = Code->describeHost();
  std::optional<Definition> Function = Code->find(Span.Function);
  if (!Function || !Host->getSchedModel().hasInstrSchedModel())
    return createStringError("LLVM has no model of this processor");
  mca::InstrumentManager Instruments(*Host, Code->opcodes());
  mca::InstrBuilder Builder(*Host, Code->opcodes(), Code->registers(),
                            &Code->flow(), Instruments, /*CallLatency=*/0);
  std::vector<std::unique_ptr<mca::Instruction>> Body;
  std::vector<std::string> Names;
  for (const Instruction &I : Code->decode(*Function, Span)) {
    if (!I.Traits || I.Traits->isCall())
      return createStringError(I.Traits ? "the loop makes a call"
                                        : "the loop holds data");
    // The model would print a warning, and then ignore it.
    if (I.Traits->isReturn())
      continue;
    if (Error E = Builder.createInstruction(I.Decoded, {})
                      .moveInto(Body.emplace_back()))
      return E;
    Names.push_back(getToken(Code->print(I)).first.str());
  }

  mca::Context Units(Code->registers(), *Host);
  mca::CircularSourceMgr Source(Body, Iterations);
  mca::CustomBehaviour Plain(*Host, Source, Code->opcodes());
  std::unique_ptr<mca::Pipeline> Core =
      Units.createDefaultPipeline({0, 0, 0, 0, 0, 0, /*NoAlias=*/true,
                                   /*ShouldEnableBottleneckAnalysis=*/true},
                                  Source, Plain);
  PressureCounter Waits;
  Core->addEventListener(&Waits);
  Expected<unsigned> Cycles = Core->run();
  if (!Cycles)
    return Cycles.takeError();
  Prediction Found{static_cast<double>(*Cycles) / Iterations,
                   describe(Waits, *Cycles, Host->getSchedModel())};
  if (std::max(Waits.Units, Waits.Data) < SignificantWait * *Cycles)
    return Found;
  // A busy divider holds up what depends on it, too.
  std::vector<std::string> Chain;
  int ChainCycles = 0;
  for (size_t Index : findChain(Body, Code->registers(), *Host, ChainCycles))
    Chain.push_back(Names[Index]);
  constexpr double Most = 0.7;
  // Every loop has a counter.
  bool Chained =
      ChainCycles > 1 && ChainCycles >= Most * Found.CyclesPerIteration;
  auto Divides = [](StringRef Name) {
    return Name.contains("div") || Name.contains("sqrt");
  };
  if (const std::vector<std::string> &Among = Chained ? Chain : Names;
      any_of(Among, Divides))
    std::tie(Found.By, Found.Culprit) =
        std::pair(LoopLimit::Divider, *find_if(Among, Divides));
  else if (Chained)
    std::tie(Found.By, Found.Culprit) =
        std::pair(LoopLimit::Chain, describeChain(Chain));
  return Found;
}

} // namespace jitbench
