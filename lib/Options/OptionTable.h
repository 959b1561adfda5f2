// The table that Options.td describes.

#ifndef JITBENCH_LIB_OPTIONS_OPTIONTABLE_H
#define JITBENCH_LIB_OPTIONS_OPTIONTABLE_H

#include "llvm/Option/OptTable.h"

namespace jitbench::option {

enum ID : unsigned {
  OPT_INVALID = 0,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

const llvm::opt::OptTable &table();

} // namespace jitbench::option

#endif
