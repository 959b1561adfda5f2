#include "OptionTable.h"
#include "jitbench/Options/Request.h"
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

constexpr char Usage[] = R"(jitbench [options] INPUT... [-- compiler flags]

INPUT is a C++, C, .ll or .bc source, an object or an archive (together one
program), - for standard input, a folder of snippets, or saved .json results.
Compiler flags are clang's; the default is -O2 -std=gnu++20.)";

constexpr char Examples[] = R"(Examples:
  jitbench sort.cpp
  jitbench --setup 'double x = 2' -e 'std::sqrt(x)' -e 'std::pow(x, 0.5)'
  jitbench sort.cpp --set 'N=8..4096*4' -o report.html
  jitbench sort.cpp --variant=-O2 --variant=-O3 --asm
  jitbench sort.cpp --against=git:HEAD --fail-if-slower=5%

Exit status:
  0  measured, and every gate held
  1  a gate failed
  2  bad usage, a compile or link error, or nothing to measure or compare
  3  a benchmark crashed, threw, exited or timed out
  4  a gate could not be decided within the time limit
)";

void jitbench::printHelp(llvm::raw_ostream &Out) {
  option::table().printHelp(Out, Usage,
                            "Times the ordinary C++ functions in a file.",
                            false, false, Visibility());
  Out << '\n' << Examples;
}
