// Lets one version of a project take over what another has compiled.

#include "jitbench/Build/Project.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;

namespace jitbench {

std::string Project::ownCopyOf(const std::string &Today) const {
  if (std::string Own = replaced(Today, BuildFolder, Generated);
      isConfigured() && isWithin(Today, BuildFolder) && sys::fs::exists(Own))
    return Own;
  return Tree ? Tree->map(Today) : Today;
}

/// Zero for a file that this version lacks.
uint64_t Project::hashOf(const std::string &Path) {
  auto [Known, IsNew] = Hashes.try_emplace(Path);
  if (std::string Own = IsNew ? ownCopyOf(Path) : "";
      sys::fs::is_regular_file(Own))
    Known->second = xxh3_64bits(asToday(contentsOf(Own))) | 1;
  return Known->second;
}

std::string Project::keyFor(const CompileJob &Job,
                            const std::string &Variant) const {
  SetVector<std::string, Flags, std::set<std::string>> Words;
  for (const std::string &Flag : Job.Flags)
    if (!Flag.starts_with("-fmacro-prefix-map="))
      Words.insert(StringRef(asToday(Flag)).rtrim('/').str());
  for (const Assignment &Header : Job.Rewritten)
    Words.insert(utohexstr(xxh3_64bits(Header.Value)));
  return join(Words, "\n") + "\n" + Variant + "\n" + Job.Compiler + "\n" +
         asToday(Job.Path) + "\n" + utohexstr(xxh3_64bits(asToday(Job.Text)));
}

std::optional<Unit> Project::findCompiled(const CompileJob &Job,
                                          const std::string &Variant) {
  for (Compiled &Each : make_second_range(
           make_range(Units->equal_range(keyFor(Job, Variant))))) {
    if (any_of(Each.Files, [&](const auto &File) {
          return hashOf(File.first) != File.second;
        }))
      continue;
    Unit Own = Each.Result;
    for (auto [Header, File] : zip(Own.Headers, Each.Files))
      Header = ownCopyOf(File.first);
    return Own;
  }
  return std::nullopt;
}

void Project::keepCompiled(const CompileJob &Job, const std::string &Variant,
                           const Unit &Result) {
  Compiled Own{Result};
  for (const std::string &Path :
       concat<const std::string>(Result.Headers, Result.Sought))
    Own.Files.emplace_back(asToday(Path), hashOf(asToday(Path)));
  Units->emplace(keyFor(Job, Variant), std::move(Own));
}

} // namespace jitbench
