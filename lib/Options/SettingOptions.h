// The options that override a preset.

#ifndef JITBENCH_LIB_OPTIONS_SETTINGOPTIONS_H
#define JITBENCH_LIB_OPTIONS_SETTINGOPTIONS_H

#include "OptionTable.h"
#include "jitbench/Core/Settings.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

namespace jitbench {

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

} // namespace jitbench

#endif
