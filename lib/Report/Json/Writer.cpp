#include "Schema.h"
#include "Text.h"
#include "Writers.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace jitbench {

namespace {
struct Writer {
  template <typename T> void operator()(StringRef Key, T &&Value) {
    Json.attributeBegin(Key);
    write(Value);
    Json.attributeEnd();
  }
  template <typename T> void optional(StringRef Key, T &Value) {
    (*this)(Key, Value);
  }
  template <typename T> void derived(StringRef Key, T Value) {
    (*this)(Key, Value);
  }

  void write(std::string &Text) { Json.value(validText(Text)); }
  void write(Message &What) { Json.value(validText(word(What))); }
  void write(Note &Remark) { Json.value(validText(describe(Remark))); }
  void write(schema::Time &T) { Json.value(formatTimestamp(T.Microseconds)); }
  void write(schema::Choice &C) { Json.value(C.Value ? C.IfTrue : C.IfFalse); }
  void write(schema::Signed &S) { Json.value(S.Value); }
  /// There are thousands, so each gets one line.
  void write(Measurement &M) {
    Json.rawValue([&](raw_ostream &Out) {
      Writer Line{json::OStream(Out)};
      Line.Json.object([&] { schema::members(Line, M); });
    });
  }
  void write(Interval &I) { Json.value({I.Low, I.High}); }
  void write(std::map<std::string, double> &Figures) {
    Json.object([&] {
      for (auto &[Name, Value] : Figures)
        (*this)(validText(Name), Value);
    });
  }
  template <typename T> void write(std::optional<T> &Value) {
    Value ? write(*Value) : Json.value(nullptr);
  }
  template <typename T> void write(std::vector<T> &Values) {
    Json.array([&] {
      for (T &Value : Values)
        write(Value);
    });
  }
  template <typename T> void write(T &Value) {
    if constexpr (std::is_enum_v<T>)
      Json.value(StringRef(nameOf(Value)));
    else if constexpr (std::is_arithmetic_v<T>)
      Json.value(Value);
    else
      Json.object([&] { schema::members(*this, Value); });
  }

  json::OStream Json;
  Location *Where = nullptr;
};
} // namespace

void writeJson(const RunResults &Results, raw_ostream &Out) {
  RunResults Copy = Results;
  Writer Io{json::OStream(Out, 1)};
  Io.Json.object([&] {
    Io.Json.attribute("format", "jitbench");
    Io.Json.attribute("version", ResultsVersion);
    schema::members(Io, Copy);
    Io.Json.attributeArray("geometric_means", [&] {
      for (Overall &Mean : overallRatios(Results.Comparisons))
        Io.Json.object([&] {
          Io("variant", Mean.Variant);
          Io("baseline", Mean.BaselineVariant);
          Io("metric", Mean.By);
          Io("count", Mean.Count);
          Io("ratio", Mean.Mean.Value);
          Io("interval", Mean.Mean.Bounds);
        });
    });
  });
  Out << '\n';
}

} // namespace jitbench
