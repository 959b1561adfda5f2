#include "jitbench/Build/SourceTree.h"
#include "jitbench/Support/Subprocess.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

SourceTree::~SourceTree() {
  if (!Folder.empty())
    consumeError(errorCodeToError(sys::fs::remove_directories(Folder)));
}

Expected<std::shared_ptr<SourceTree>> SourceTree::checkOut(StringRef Revision,
                                                           StringRef Source) {
  auto Copy = std::make_shared<SourceTree>();
  auto &[Name, Top, Folder] = *Copy;
  Name = Revision;
  std::string Beside = sys::path::parent_path(Source).str();
  Expected<std::string> Found =
      runProgram({"git", "-C", Beside, "rev-parse", "--show-toplevel"});
  if (!Found)
    return createStringError("--against=git:" + Name + ": " +
                             toString(Found.takeError()));
  Top = StringRef(*Found).rtrim('\n');
  Expected<std::string> Tree =
      runProgram({"git", "-C", Top, "rev-parse", "--verify", "--quiet",
                  "--end-of-options", Name + "^{tree}"});
  if (errorToBool(Tree.takeError()))
    return createStringError("--against: " + Top + " has no revision '" + Name +
                             "'");

  SmallString<128> Made;
  if (std::error_code Problem =
          sys::fs::createUniqueDirectory("jitbench", Made))
    return createFileError(Made, Problem);
  Folder = Made.str();
  std::string Index = "GIT_INDEX_FILE=" + Folder + "/index";
  if (Error E = runProgram({"env", Index, "git", "-C", Top, "read-tree",
                            StringRef(*Tree).trim().str()})
                    .takeError())
    return E;
  if (Error E = runProgram({"env", Index, "git", "-C", Top, "checkout-index",
                            "--all", "--prefix=" + Folder + "/tree/"})
                    .takeError())
    return E;
  return Copy;
}

std::optional<std::string> SourceTree::counterpart(StringRef Path) const {
  SmallString<128> Real;
  if (sys::fs::real_path(Path, Real) ||
      !(Real == Top || Real.starts_with(Top + "/")))
    return std::nullopt;
  return Folder + "/tree" + Real.substr(Top.size()).str();
}

std::string SourceTree::map(StringRef Path) const {
  // What git does not hold, such as a build folder or a submodule, stays.
  std::string Old = counterpart(Path).value_or("");
  std::error_code Problem;
  return sys::fs::is_regular_file(Old) ||
                 sys::fs::directory_iterator(Old, Problem) !=
                     sys::fs::directory_iterator()
             ? Old
             : Path.str();
}

Error SourceTree::checkHeaders(ArrayRef<std::string> Headers) const {
  for (const std::string &Header : Headers) {
    auto Old = MemoryBuffer::getFile(counterpart(Header).value_or("")),
         Read = MemoryBuffer::getFile(Header);
    if (Old && Read && (*Old)->getBuffer() != (*Read)->getBuffer())
      return createStringError(
          "--against: revision " + Name + " would be built with today's " +
          Header + "; reach that header through an -I folder that git tracks");
  }
  return Error::success();
}

std::string SourceTree::describe(StringRef Path) const {
  return Path.consume_front(Folder + "/tree/") ? Name + ":" + Path.str()
                                               : Path.str();
}

} // namespace jitbench
