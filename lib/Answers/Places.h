// Names an address by the parameter or the variable that it lies in.

#ifndef JITBENCH_LIB_ANSWERS_PLACES_H
#define JITBENCH_LIB_ANSWERS_PLACES_H

#include "Recording.h"
#include <map>

namespace jitbench {

struct NamedPlace {
  Message Name;
  /// Which of that value's runs of memory, and how far into it.
  size_t Run = 0;
  uint64_t Offset = 0;

  bool operator==(const NamedPlace &) const = default;
};

class PlaceFinder {
public:
  explicit PlaceFinder(const Recording &Side) : Side(Side) {}
  /// As things stand after call \p Number.
  std::optional<NamedPlace> find(uint64_t Address, size_t Number);

private:
  struct Run {
    uint64_t Size;
    size_t Number;
  };
  const std::map<uint64_t, Run> &runsOf(const RecordedValue &Value);

  const Recording &Side;
  std::map<const char *, std::map<uint64_t, Run>> Known;
};

} // namespace jitbench

#endif
