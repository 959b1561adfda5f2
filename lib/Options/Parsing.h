// The steps by which Arguments.cpp turns words into a request.

#ifndef JITBENCH_LIB_OPTIONS_PARSING_H
#define JITBENCH_LIB_OPTIONS_PARSING_H

#include "jitbench/Core/Settings.h"
#include "jitbench/Options/Request.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/Error.h"

namespace jitbench {

/// The table that Options.td describes.
namespace option {

enum ID : unsigned {
  OPT_INVALID = 0,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

const llvm::opt::OptTable &table();

} // namespace option

struct GivenOption {
  option::ID Id;
  std::string Value;
  /// Where and how it was written, to open a message.
  std::string Spelling;
  /// The ArgumentList that it came from.
  size_t List;
};

/// An error's text continues a sentence that starts with the option.
llvm::Expected<unsigned> readCount(llvm::StringRef Text, unsigned Least,
                                   unsigned Most);
llvm::Expected<double> readDuration(llvm::StringRef Text);
llvm::Expected<double> readSize(llvm::StringRef Text);
/// Without a percent sign, 1 or more is refused as ambiguous.
llvm::Expected<double> readFraction(llvm::StringRef Text);

/// A list or a range, as for --set.
llvm::Expected<std::vector<unsigned>> readThreads(llvm::StringRef Text);

template <typename Enum> llvm::Expected<Enum> readWord(llvm::StringRef Text) {
  if (std::optional<Enum> Value = fromName<Enum>(Text))
    return *Value;
  auto Names = namesOf(Enum());
  return llvm::createStringError(
      "must be one of " +
      llvm::join(std::vector<llvm::StringRef>(Names.begin(), Names.end()),
                 ", "));
}

llvm::Error blame(const GivenOption &Culprit, llvm::Error Problem);

/// Passes over options that are not settings.
llvm::Expected<Settings> readSettings(llvm::ArrayRef<GivenOption> Given);

bool meansTrue(llvm::StringRef Value);

/// Gives the options of jitbench's own that \p Option stands for, if any.
llvm::Expected<std::vector<GivenOption>>
translateGoogleOption(const GivenOption &Option, GoogleOptions &Google);

/// "[LABEL=][COMPILER] FLAGS AND SOURCES". Relative paths start in \p Folder.
llvm::Expected<Variant> parseVariant(llvm::StringRef Text,
                                     llvm::StringRef Folder);

/// --format goes to a file whose extension allows it, or else to standard
/// output.
llvm::Error chooseFormats(llvm::ArrayRef<Output> Saved,
                          std::optional<Format> Named, OutputOptions &Writing);

/// Erases those of \p Given that a file may not supply, with a warning in \p O.
void limitFileOptions(std::vector<GivenOption> &Given,
                      llvm::ArrayRef<ArgumentList> Lists, Request &O);
/// Takes out of \p O what files have added to \p Typed that could run a program
/// or write a file.
void limitForListing(Request &O, const Request &Typed);

/// Gives each stage what it needs to know of another's options.
void derive(Request &O);

/// Refuses options that mean nothing together, by their names.
llvm::Error checkCombinations(const Request &O,
                              llvm::ArrayRef<GivenOption> Given,
                              llvm::ArrayRef<ArgumentList> Lists);

} // namespace jitbench

#endif
