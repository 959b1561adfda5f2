#include "Parsing.h"

#include "llvm/Option/Option.h"

using namespace llvm::opt;

namespace jitbench::option {

#define OPTTABLE_STR_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_STR_TABLE_CODE

#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr OptTable::Info Descriptions[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

const OptTable &table() {
  static const struct Table : GenericOptTable {
    Table()
        : GenericOptTable(OptionStrTable, OptionPrefixesTable, Descriptions) {}
  } Only;
  return Only;
}

} // namespace jitbench::option
