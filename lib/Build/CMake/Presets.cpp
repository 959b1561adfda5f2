// Has CMake say what a preset sets, since a cache does not record which was
// used.

#include "CMake.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

static std::optional<std::string> ask(Flags Command, const Flags &Question) {
  append_range(Command, Question);
  return expectedToOptional(runProgram(Command));
}

std::optional<Preset> readPreset(const Flags &Start, const std::string &Name) {
  std::optional<std::string> Text = ask(Start, {"--preset=" + Name, "-N"});
  if (!Text)
    return std::nullopt;
  Preset Own;
  Flags *Section = &Own.Variables;
  // Each line below a title is NAME[:TYPE]="VALUE".
  for (StringRef Line : split(*Text, '\n'))
    if (Line.starts_with("Preset environment"))
      Section = &Own.Environment;
    else if (auto [Declared, Value] = Line.split("=\"");
             Value.consume_back("\""))
      Section->push_back((Declared.trim() + "=" + Value).str());
  return Own;
}

std::string findPreset(const Flags &Start,
                       function_ref<bool(StringRef)> Holds) {
  std::string Listed = ask(Start, {"--list-presets"}).value_or(""), Best;
  int64_t MostHeld = 0;
  for (StringRef Line : split(Listed, '\n')) {
    std::string Name = Line.split('"').second.split('"').first.str();
    std::optional<Preset> Own =
        Name.empty() ? std::nullopt : readPreset(Start, Name);
    if (!Own)
      continue;
    // The user may have overridden a few.
    int64_t Held = 2 * count_if(Own->Variables, Holds) - Own->Variables.size();
    if (Held > MostHeld) {
      MostHeld = Held;
      Best = Name;
    }
  }
  return Best;
}

} // namespace jitbench
