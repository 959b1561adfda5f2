#include "Preamble.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

/// Anything that a line cannot settle by itself ends the preamble.
static bool isPlain(StringRef Line) {
  return !Line.contains('\\') && !Line.contains("/*") &&
         !Line.rtrim().contains('\r');
}

std::optional<Preamble> splitPreamble(const CompileJob &Job) {
  bool ForcedHeader = any_of(Job.Flags, [](StringRef Flag) {
    return Flag.ltrim('-').starts_with("include") ||
           Flag.ltrim('-').starts_with("imacros");
  });
  if ((Job.Kind != Language::Cxx && Job.Kind != Language::C) || ForcedHeader)
    return std::nullopt;

  Preamble Parts{
      {.Kind = Job.Kind, .Flags = Job.Flags, .Compiler = Job.Compiler}, Job};
  std::vector<StringRef> Pending;
  StringRef Text = Job.Text;
  Text.consume_front("\xEF\xBB\xBF");
  while (!(Text = Text.ltrim()).empty()) {
    if (Text.consume_front("/*")) {
      Text = Text.split("*/").second;
      continue;
    }
    StringRef Line = Text.split('\n').first,
              Directive = Line.drop_front().ltrim();
    Text = Text.drop_front(Line.size());
    if (Line.starts_with("//") && !Line.rtrim().ends_with("\\") &&
        !Line.rtrim().contains('\r'))
      continue;
    bool IsInclude = Directive.starts_with("include");
    // --set looks for macros in the main file.
    bool IsDefine = Directive.starts_with("define") && Job.SetNames.empty();
    if (!Line.starts_with("#") || !isPlain(Line) || (!IsInclude && !IsDefine))
      break;
    // Definitions after the last include are the ones that get edited.
    Pending.push_back(Line.rtrim());
    if (!IsInclude)
      continue;
    for (StringRef Taken : std::exchange(Pending, {})) {
      Parts.Header.Text += Taken.str() + "\n";
      Parts.Rest.Text.replace(Taken.data() - Job.Text.data(), Taken.size(),
                              Taken.size(), ' ');
    }
  }
  if (Parts.Header.Text.empty())
    return std::nullopt;

  SmallString<128> Path = sys::path::parent_path(Job.Path);
  sys::path::append(Path, PreambleFileName);
  Parts.Header.Path = Path.str();
  return Parts;
}

} // namespace jitbench
