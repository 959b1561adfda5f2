// Lists the functions in which a program spends its time.

#include "Commands.h"
#include "jitbench/Insight/Insight.h"
#include "jitbench/Report/Listings.h"

using namespace llvm;

namespace jitbench {

Expected<int> functionsCommand(const Snippet &S, Invocation &Call) {
  return forEachBenchmark(
      S, Call, [&](Case &Each, Host &Where) -> Expected<int> {
        if (Error E = Where.link(*Each.Of->From).takeError())
          return E;
        Expected<std::vector<CalledFunction>> All =
            listCalledFunctions(*Each.Of, Where);
        if (!All)
          return All.takeError();
        Call.Display.clear();
        if (!Each.id().Variant.empty())
          outs() << '[' << Each.id().Variant << "]\n";
        outs() << tabulate(*All);
        return Measured;
      });
}

} // namespace jitbench
