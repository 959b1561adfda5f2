// What has to hold for any input to each of our parsers. The unit tests feed
// these seeded mutations, and libFuzzer feeds them its own.

#ifndef JITBENCH_TEST_FUZZ_PROPERTIES_H
#define JITBENCH_TEST_FUZZ_PROPERTIES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace jitbench {

struct Property {
  llvm::StringRef Name;
  bool (*Holds)(llvm::StringRef Input);
};

llvm::ArrayRef<Property> parserProperties();

} // namespace jitbench

#endif
