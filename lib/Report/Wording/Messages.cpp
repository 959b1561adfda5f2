#include "jitbench/Report/Wording/Messages.h"

namespace jitbench {

constexpr struct {
  std::string_view Text, Remedy;
  WarningKind Kind;
} Table[] = {
    {},
#define MESSAGE(Name, Text) {Text},
#define WARNING(Name, Kind, Text, Remedy) {Text, Remedy, WarningKind::Kind},
#include "jitbench/Report/Wording/Messages.def"
};

static std::string fill(std::string_view Rest, const Message &What,
                        std::string_view Benchmark) {
  std::string Text = What.Text;
  for (size_t Open; (Open = Rest.find('{')) != Rest.npos;
       Rest.remove_prefix(Rest.find('}') + 1)) {
    Text += Rest.substr(0, Open);
    Text += Rest[Open + 1] == 'n'
                ? std::string(Benchmark)
                : word(What.Details.at(Rest[Open + 1] - '0'), Benchmark);
  }
  return Text.append(Rest);
}

std::string word(const Message &What, std::string_view Benchmark) {
  return fill(Table[What.Kind].Text, What, Benchmark);
}

std::string listNames(const std::vector<std::string> &Names) {
  constexpr size_t MaxListed = 12;
  std::string Text;
  for (size_t I = 0; I < std::min(Names.size(), MaxListed); ++I)
    Text += (I ? ", " : "") + Names[I];
  return Names.size() > MaxListed
             ? Text + " and " + std::to_string(Names.size() - MaxListed) +
                   " more"
             : Text;
}

Warning warning(const Message &What) {
  return {Table[What.Kind].Kind, word(What),
          fill(Table[What.Kind].Remedy, What, "")};
}

} // namespace jitbench
