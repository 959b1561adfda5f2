// Runs a loop through llvm-mca's model.

#include "Disassembly.h"
#include "llvm/ADT/StringExtras.h"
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

static std::string describe(const PressureCounter &Waits, unsigned Cycles,
                            const MCSchedModel &Model) {
  constexpr double SignificantShare = 0.2;
  if (std::max(Waits.Units, Waits.Data) < SignificantShare * Cycles)
    return "instruction throughput";
  if (Waits.Data >= Waits.Units)
    return "a chain of data dependencies";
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
  return Prediction{static_cast<double>(*Cycles) / Iterations,
                    describe(Waits, *Cycles, Host->getSchedModel())};
}

} // namespace jitbench
