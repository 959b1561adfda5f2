#include "Schema.h"
#include "Text.h"
#include "jitbench/Report/Report.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

namespace {
struct Reader {
  template <typename T> void operator()(StringRef Key, T &&Value) {
    json::Path At = Path.field(Key);
    const json::Value *Found = From.get(Key);
    if (Ok)
      Ok = Found ? read(*Found, Value, At) : refuse(At, "missing value");
  }
  template <typename T> void optional(StringRef Key, T &Value) {
    Value = {};
    if (From.get(Key))
      (*this)(Key, Value);
  }
  template <typename T> void derived(StringRef, const T &) {}

  static bool refuse(json::Path At, StringLiteral Why) {
    At.report(Why);
    return false;
  }

  bool read(const json::Value &V, std::string &Text, json::Path At) {
    return fromJSON(V, Text, At);
  }
  bool read(const json::Value &V, Message &What, json::Path At) {
    return fromJSON(V, What.Text, At);
  }
  bool read(const json::Value &V, Note &Remark, json::Path At) {
    return fromJSON(V, Remark.What.Text, At);
  }
  bool read(const json::Value &V, bool &Flag, json::Path At) {
    return fromJSON(V, Flag, At);
  }
  bool read(const json::Value &V, double &Figure, json::Path At) {
    constexpr double Largest = 1e18;
    return fromJSON(V, Figure, At) && ((Figure >= 0 && Figure <= Largest) ||
                                       refuse(At, "figure out of range"));
  }
  bool read(const json::Value &V, schema::Signed &S, json::Path At) {
    return fromJSON(V, S.Value, At) &&
           (std::isfinite(S.Value) || refuse(At, "figure out of range"));
  }
  bool read(const json::Value &V, schema::Time &T, json::Path At) {
    std::optional<int64_t> Parsed =
        parseTimestamp(V.getAsString().value_or("").str());
    T.Microseconds = Parsed.value_or(0);
    return Parsed || refuse(At, "expected a timestamp");
  }
  bool read(const json::Value &V, schema::Choice &C, json::Path At) {
    C.Value = V == C.IfTrue;
    return C.Value || V == C.IfFalse || refuse(At, "unknown word");
  }
  bool read(const json::Value &V, Interval &I, json::Path At) {
    std::vector<double> Ends;
    if (!read(V, Ends, At) || Ends.size() != 2)
      return refuse(At, "expected two figures");
    I = {Ends[0], Ends[1]};
    return true;
  }
  bool read(const json::Value &V, std::map<std::string, double> &Figures,
            json::Path At) {
    return fromJSON(V, Figures, At) &&
           (all_of(Figures,
                   [](const auto &Entry) {
                     return std::isfinite(Entry.second);
                   }) ||
            refuse(At, "figure out of range"));
  }
  template <typename T>
  bool read(const json::Value &V, std::optional<T> &Value, json::Path At) {
    Value.reset();
    return V.getAsNull() || read(V, Value.emplace(), At);
  }
  template <typename T>
  bool read(const json::Value &V, std::vector<T> &Values, json::Path At) {
    const json::Array *Elements = V.getAsArray();
    if (!Elements)
      return refuse(At, "expected an array");
    for (auto [Index, Element] : enumerate(*Elements))
      if (!read(Element, Values.emplace_back(), At.index(Index)))
        return false;
    return true;
  }
  template <typename T>
  bool read(const json::Value &V, T &Value, json::Path At) {
    if constexpr (std::is_enum_v<T>) {
      std::optional<T> Named = fromName<T>(V.getAsString().value_or(""));
      Value = Named.value_or(T());
      return Named || refuse(At, "unknown word");
    } else if constexpr (std::is_integral_v<T>) {
      Value = V.getAsUINT64().value_or(0);
      return V.getAsUINT64() == static_cast<uint64_t>(Value) ||
             refuse(At, "expected a count");
    } else {
      if (!V.getAsObject())
        return refuse(At, "expected an object");
      Reader Inner{*V.getAsObject(), At, Where};
      schema::members(Inner, Value);
      return Inner.Ok;
    }
  }

  const json::Object &From;
  json::Path Path;
  Location *Where = nullptr;
  bool Ok = true;
};
} // namespace

/// The parser recurses, so a file of brackets would overflow the stack.
static bool nestsTooDeeply(StringRef Json) {
  constexpr int MaxDepth = 64;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Json.size() && Depth <= MaxDepth; ++I) {
    char C = Json[I];
    I += C == '\\';
    InString ^= C == '"';
    if (!InString)
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > MaxDepth;
}

/// What the writers rely on, beyond the types of members.
static const char *findContradiction(const RunResults &Results) {
  StringSet<> Runs;
  for (const Context &C : Results.Contexts)
    if (!Runs.insert(C.RunId).second)
      return "two contexts have one run_id";
  for (const BenchmarkResult &B : Results.Benchmarks) {
    if (!Runs.contains(B.RunId))
      return "a benchmark's run_id matches no context";
    if (!B.Error && B.samples().empty())
      return "a benchmark has no samples";
  }
  for (const Comparison &C : Results.Comparisons)
    if (!(0 < C.Bounds.Low && C.Bounds.Low <= C.Ratio &&
          C.Ratio <= C.Bounds.High))
      return "a ratio lies outside its interval";
  for (const Scaling &S : Results.Scalings)
    if (S.Points.empty() || any_of(S.Points, [](Scaling::Point P) {
          return P.Size < 1 || !P.TimeNs;
        }))
      return "a scaling has no sizes or no times";
  return nullptr;
}

Expected<RunResults> readResults(StringRef Json) {
  Json.consume_front("\xEF\xBB\xBF");
  if (hasUTF16ByteOrderMark({Json.data(), Json.size()}))
    return createStringError("is in UTF-16; save it as UTF-8");
  if (Json.trim().empty())
    return createStringError("is empty");
  if (nestsTooDeeply(Json))
    return createStringError("is nested too deeply to be jitbench results");
  Expected<json::Value> Parsed = json::parse(Json);
  if (!Parsed)
    return createStringError("is damaged, or is not JSON: " +
                             toString(Parsed.takeError()));
  json::Object *Top = Parsed->getAsObject();
  if (!Top || Top->getString("format") != "jitbench")
    return createStringError(
        Top && Top->get("benchmarks") && Top->get("context")
            ? "holds Google Benchmark's JSON, not jitbench results, which "
              "--format=json saves"
            : "does not hold jitbench results, which --format=json saves");
  int64_t Version = Top->getInteger("version").value_or(0);
  if (Version > ResultsVersion)
    return createStringError(
        "has format version " + Twine(Version) +
        ", from a newer jitbench; this one reads up to version " +
        Twine(ResultsVersion));
  if (Version < 1)
    return createStringError("is damaged: it has no format version");

  schema::migrate(*Top);
  RunResults Results{.Contexts = {Context()}};
  json::Path::Root Root("results");
  Reader Io{*Top, Root};
  schema::members(Io, Results);
  if (!Io.Ok)
    return createStringError("is damaged: " + toString(Root.getError()));
  if (const char *Problem = findContradiction(Results))
    return createStringError(Twine("is damaged: ") + Problem);
  return Results;
}

Expected<RunResults> loadResults(StringRef Path) {
  constexpr uint64_t MaxBytes = 256 << 20;
  Expected<std::string> Text = readFile(Path, MaxBytes);
  if (!Text)
    return Text.takeError();
  Expected<RunResults> Results = readResults(*Text);
  if (!Results)
    return createStringError("'" + Path + "' " + toString(Results.takeError()));
  return Results;
}

} // namespace jitbench
