#include "jitbench/Support/Sizes.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

std::optional<double> sizeOf(StringRef Value) {
  std::string Digits = Value.trim().rtrim("uUlLzZ").str();
  erase_if(Digits, [](char C) { return C == '\''; });
  auto [Base, Shift] = StringRef(Digits).split("<<");
  std::optional<double> Number = parseNumber(Base.trim());
  if (uint64_t Whole = 0; !Base.trim().getAsInteger(0, Whole))
    Number = Whole;
  unsigned Bits = 0;
  if (!Number || (Base.size() < Digits.size() &&
                  (Shift.trim().getAsInteger(10, Bits) || Bits > 62)))
    return std::nullopt;
  return std::ldexp(*Number, static_cast<int>(Bits));
}

} // namespace jitbench
