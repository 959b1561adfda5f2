#include "jitbench/Support/Names.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

std::string listNames(ArrayRef<std::string> Names) {
  constexpr size_t MaxListed = 12;
  return join(Names.take_front(MaxListed), ", ") +
         (Names.size() > MaxListed
              ? " and " + std::to_string(Names.size() - MaxListed) + " more"
              : "");
}

} // namespace jitbench
