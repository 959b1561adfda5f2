// Tells a user's choices from a project's defaults.

#include "CMake.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

CacheEntries parseCache(StringRef Text) {
  CacheEntries All;
  for (StringRef Line : split(Text, '\n')) {
    auto [Declared, Value] = Line.rtrim('\r').split('=');
    auto [Name, Type] = Declared.rsplit(':');
    // A value that ends in a space is in quotes.
    if (Value.size() > 1 && Value.front() == '\'' && Value.back() == '\'')
      Value = Value.drop_front().drop_back();
    if (!Line.starts_with("#") && !Line.starts_with("//") && !Type.empty())
      All[Name.trim('"').str()] = {Type.str(), Value.str()};
  }
  return All;
}

std::string valueIn(const CacheEntries &All, const std::string &Name) {
  auto Found = All.find(Name);
  return Found == All.end() ? "" : Found->second.Value;
}

/// jitbench settles these for itself, or they say nothing of the code.
static bool isSetting(const std::string &Name, const CacheEntry &Entry) {
  static const Regex Other(
      "^(CMAKE_(MAKE_PROGRAM|EXPORT_COMPILE_COMMANDS|INSTALL_.*|"
      "EXECUTABLE_FORMAT)|FETCHCONTENT_.*|BUILDNAME|SITE)$");
  return Entry.Type != "INTERNAL" && Entry.Type != "STATIC" &&
         !Other.match(Name);
}

Flags certainChoices(const CacheEntries &User, bool ProjectSetsBuildType) {
  static const Regex OfMachine("^CMAKE_([A-Z]+_COMPILER|TOOLCHAIN_FILE)$");
  Flags Names;
  for (const auto &[Name, Entry] : User)
    if (isSetting(Name, Entry) &&
        (Entry.Type == "UNINITIALIZED" || OfMachine.match(Name) ||
         (Name == "CMAKE_BUILD_TYPE" && !ProjectSetsBuildType)))
      Names.push_back(Name);
  return Names;
}

Flags otherEntries(const CacheEntries &User, const CacheEntries &Own,
                   bool OrLacks) {
  Flags Names;
  for (const auto &[Name, Entry] : User)
    if (isSetting(Name, Entry) &&
        (Own.contains(Name) ? valueIn(Own, Name) != Entry.Value : OrLacks))
      Names.push_back(Name);
  return Names;
}

} // namespace jitbench
