// Numbers as they are written in C++.

#ifndef JITBENCH_SUPPORT_SIZES_H
#define JITBENCH_SUPPORT_SIZES_H

#include "jitbench/Core/Units.h"
#include "llvm/ADT/StringRef.h"
#include <cmath>

namespace jitbench {

/// The size that a value such as "1'000", "1e6" or "1<<20" stands for.
inline std::optional<double> sizeOf(llvm::StringRef Value) {
  std::string Digits = Value.trim().rtrim("uUlLzZ").str();
  std::erase(Digits, '\'');
  auto [Base, Shift] = llvm::StringRef(Digits).split("<<");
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

#endif
