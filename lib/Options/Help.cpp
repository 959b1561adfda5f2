// Options.td, for people and for the shell.

#include "Parsing.h"
#include "jitbench/Options/Request.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/Option.h"
#include "llvm/Support/Format.h"
#include <map>

using namespace llvm;

namespace jitbench {

constexpr char Synopsis[] = "jitbench [options] INPUT... [-- compiler flags]";
constexpr char Description[] =
    "Times the ordinary C++ functions in a file. An INPUT is a C++, C, "
    "assembly, .ll or .bc source, an object or an archive (together one "
    "program), - for standard input, a folder of snippets, or saved .json "
    "results. Compiler flags are Clang's; the default is -O2 -std=gnu++20.";
constexpr char Examples[] = R"(  jitbench sort.cpp
  jitbench --setup 'double x = 2' -e 'std::sqrt(x)' -e 'std::pow(x, 0.5)'
  jitbench sort.cpp --set 'N=8..4096*4' -o report.html
  jitbench sort.cpp --variant=-O2 --variant=-O3 --asm
  jitbench sort.cpp --against=git:HEAD --fail-if-slower=5%
)";
constexpr char Statuses[] = R"(  0  measured, and every gate held
  1  a gate failed
  2  bad usage, a compile or link error, or nothing to measure or compare
  3  a benchmark crashed, threw, exited or timed out
  4  a gate could not be decided within the time limit
)";

namespace {

struct Entry {
  std::string name() const { return StringRef(Start).rtrim("= ").str(); }

  /// All before its value.
  std::string Start;
  StringRef Value, Help;
};

} // namespace

/// By their numbered titles.
using Sections = std::map<StringRef, std::vector<Entry>>;

static Sections listOptions() {
  const opt::OptTable &Table = option::table();
  Sections All;
  for (unsigned Id = 1; Id <= Table.getNumOptions(); ++Id)
    if (opt::Option O = Table.getOption(Id);
        Table.getOptionHelpText(Id) && O.getKind() != opt::Option::GroupClass)
      All[Table.getOptionHelpText(Table.getOptionGroupID(Id))].push_back(
          {O.getPrefixedName().str() +
               (O.getKind() == opt::Option::SeparateClass ? " " : ""),
           Table.getOptionMetaVar(Id), Table.getOptionHelpText(Id)});
  return All;
}

static StringRef titleOf(StringRef Numbered) {
  return Numbered.split(' ').second;
}

/// From column \p Indent on, where the output already stands.
static void wrap(StringRef Text, size_t Indent, raw_ostream &Out) {
  constexpr size_t Width = 79;
  size_t Column = Indent;
  for (StringRef Word : split(Text, ' ')) {
    if (Column > Indent && Column + 1 + Word.size() > Width)
      (Out << '\n').indent(Column = Indent);
    Out << (Column > Indent ? " " : "") << Word;
    Column += Word.size() + (Column > Indent);
  }
  Out << '\n';
}

static void printText(raw_ostream &Out) {
  constexpr size_t Indent = 28;
  constexpr StringLiteral Common[] = {
      "--baseline",   "--against", "--fail-if-slower", "--expect",
      "--variant",    "--set",     "--filter",         "-p",
      "--in-program", "--profile", "--explain",        "-o"};
  auto Print = [&](const Entry &E) {
    std::string Usage = "  " + E.Start + E.Value.str();
    wrap(E.Help, Indent,
         Usage.size() + 2 > Indent ? (Out << Usage << '\n').indent(Indent)
                                   : Out << left_justify(Usage, Indent));
  };
  wrap(Description, 0, Out << "Usage: " << Synopsis << "\n\n");
  Sections All = listOptions();
  Out << "\nCommon options:\n";
  for (StringRef Name : Common)
    for (const auto &[Title, Entries] : All)
      for (const Entry &E : Entries)
        if (E.name() == Name)
          Print(E);
  for (const auto &[Title, Entries] : All) {
    Out << '\n' << titleOf(Title) << ":\n";
    for (const Entry &E : Entries)
      if (!is_contained(Common, E.name()))
        Print(E);
  }
  Out << "\nExamples:\n" << Examples << "\nExit status:\n" << Statuses;
}

static std::string escape(StringRef Text, StringRef Special) {
  std::string Escaped;
  for (char C : Text)
    Escaped += Special.contains(C) ? std::string{'\\', C} : std::string{C};
  return Escaped;
}

static void printMarkdown(raw_ostream &Out) {
  for (const auto &[Title, Entries] : listOptions()) {
    Out << "\n## " << titleOf(Title) << "\n\n| Option | Meaning |\n|---|---|\n";
    for (const Entry &E : Entries)
      Out << "| `" << E.Start << escape(E.Value, "|") << "` | "
          << escape(E.Help, "*<|") << " |\n";
  }
}

static void printMan(raw_ostream &Out) {
  auto Text = [](StringRef Plain) { return "\\&" + escape(Plain, "-") + "\n"; };
  Out << ".TH JITBENCH 1\n.SH NAME\njitbench \\- time ordinary C++ "
         "functions\n.SH SYNOPSIS\n"
      << Text(Synopsis) << ".SH DESCRIPTION\n"
      << Text(Description) << ".SH OPTIONS\n";
  for (const auto &[Title, Entries] : listOptions()) {
    Out << ".SS " << Text(titleOf(Title));
    for (const Entry &E : Entries)
      Out << ".TP\n\\fB" << escape(E.Start, "-") << "\\fI"
          << escape(E.Value, "-") << "\\fR\n"
          << Text(E.Help);
  }
  Out << ".SH EXAMPLES\n.nf\n"
      << Text(Examples) << ".SH EXIT STATUS\n.nf\n"
      << Text(Statuses)
      << ".SH SEE ALSO\n.fi\nThe manual, under share/doc/jitbench.\n";
}

static void printBash(raw_ostream &Out) {
  Out << R"(_jitbench() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} choices
  # Bash makes a word of its own of the "=" in --option=value.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  case $option in
)";
  std::vector<std::string> Names;
  for (const auto &[Title, Entries] : listOptions())
    for (const Entry &E : Entries) {
      Names.push_back(E.name());
      if (E.Value.contains('|'))
        Out << "  " << E.name() << ") choices='"
            << join(split(E.Value, '|'), " ") << "' ;;\n";
    }
  Out << "  *)\n    [[ $word == -* ]] || return 0\n    choices='"
      << join(Names, " ") << R"('
    ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _jitbench jitbench
)";
}

void printHelp(HelpFormat Kind, raw_ostream &Out) {
  constexpr void (*Printers[])(raw_ostream &) = {printText, printMarkdown,
                                                 printMan, printBash};
  Printers[static_cast<int>(Kind)](Out);
}

} // namespace jitbench
