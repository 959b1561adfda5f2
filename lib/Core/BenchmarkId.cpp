#include "jitbench/Core/BenchmarkId.h"

namespace jitbench {

std::string BenchmarkId::family() const {
  return Place ? Function + " at " + Place->File + ":" +
                     std::to_string(Place->Line) + ":" +
                     std::to_string(Place->Column)
               : Function;
}

std::string BenchmarkId::name() const {
  std::string Name = family() + Arguments;
  for (const Assignment &Set : Point)
    Name += "/" + Set.Name + "=" + Set.Value;
  return Name;
}

std::string BenchmarkId::title() const { return displayName(name(), Variant); }

std::string displayName(const std::string &Name, const std::string &Variant) {
  return Variant.empty() ? Name : Name + " [" + Variant + "]";
}

} // namespace jitbench
