#include "Places.h"
#include "jitbench/Report/Wording/Messages.h"

using namespace llvm;

namespace jitbench {

const std::map<uint64_t, PlaceFinder::Run> &
PlaceFinder::runsOf(const RecordedValue &Value) {
  auto [Own, IsNew] =
      Known.try_emplace(Value.Chunks.empty() ? nullptr : Value.Chunks.data());
  if (IsNew)
    for (size_t Number = 0; auto [Start, Size] : decode(Value).Places)
      Own->second.try_emplace(Start, Run{Size, Number++});
  return Own->second;
}

std::optional<NamedPlace> PlaceFinder::find(uint64_t Address, size_t Number) {
  const RecordedCall &Call = Side.Calls[Number];
  std::optional<NamedPlace> AtEnd;
  for (ArrayRef<RecordedValue> Values :
       {ArrayRef(Call.Before), ArrayRef(Call.After).drop_back(),
        ArrayRef(Call.Variables)})
    for (auto [Index, Each] : enumerate(Values)) {
      const std::map<uint64_t, Run> &Runs = runsOf(Each);
      auto Next = Runs.upper_bound(Address);
      if (Next == Runs.begin())
        continue;
      auto [Start, In] = *std::prev(Next);
      if (Address - Start > In.Size)
        continue;
      NamedPlace Here{Values.data() == Call.Variables.data()
                          ? Each.Of->Name
                          : Message(msg::ParameterNumber, Index + 1),
                      In.Number, Address - Start};
      if (Here.Offset < In.Size)
        return Here;
      AtEnd = AtEnd.value_or(Here);
    }
  return AtEnd;
}

} // namespace jitbench
