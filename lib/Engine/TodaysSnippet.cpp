// Where a snippet has changed along with the code that it uses, another version
// of that code is also measured through today's snippet.

#include "Steps.h"

using namespace llvm;

namespace jitbench {

static Error addPrograms(RunState &Run) {
  BuildLog Unread;
  Programs Made;
  if (Error E =
          Run.Tools.build(Run.WithTodaysSnippet, Run.Asked.Choosing, Unread)
              .moveInto(Made))
    return E;
  for (const auto &B : Made)
    if (Error E = Run.Where->forOtherPrograms()->link(*B).takeError())
      return E;
  Programs Both = Made;
  copy_if(Run.Built, std::back_inserter(Both),
          [](const auto &B) { return !B->From->VersionOf; });
  if (RunResults Unsaid;
      Error E = checkSharedFiles(Both, Run.Tools.Prefix, true, Unsaid))
    return E;
  Run.Compared.insert(
      find_if(Run.Compared, [](const auto &B) { return !B->From->VersionOf; }),
      Made.begin(), Made.end());
  return Error::success();
}

void buildWithTodaysSnippet(RunState &Run) {
  if (Run.WithTodaysSnippet.empty())
    return;
  if (const Recipe &R = Run.WithTodaysSnippet.front();
      errorToBool(addPrograms(Run)))
    Run.Results.note(
        {msg::NotWithTodaysFile, R.Sources.front().Input, R.Tree->name()});
}

/// Such a case tells nothing if it is the old one over again, or if the old one
/// shows all that has changed.
void keepTellingVersions(RunState &Run) {
  using Key = std::tuple<std::string, unsigned, std::string>;
  auto KeyOf = [](const Case &C) {
    return Key(C.Result.Name, C.id().Occurrence, C.Of->From->From->variant());
  };
  std::map<Key, std::shared_ptr<Benchmark>> Old, Today;
  for (const Case &C : Run.Cases)
    if (!C.Supplements)
      (C.VersionOf ? Old : Today)[KeyOf(C)] = C.Of;
  erase_if(Run.Cases, [&](const Case &C) {
    const Benchmark *Then = Old[KeyOf(C)].get(), *Now = Today[KeyOf(C)].get();
    return C.Supplements && (!Now || (Then && (areIdentical(*C.Of, *Then) ||
                                               areIdentical(*C.Of, *Now))));
  });
  if (any_of(Run.Cases, std::mem_fn(&Case::Supplements)))
    Run.Results.note({msg::JudgedWithTodaysFile,
                      Run.WithTodaysSnippet.front().Sources.front().Input});
}

} // namespace jitbench
