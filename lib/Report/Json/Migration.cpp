// Supplies the members that files of earlier releases lack, where an empty
// value would be wrong. What is malformed is left for the reader to refuse.

#include "Schema.h"

using namespace llvm;

namespace jitbench::schema {

static void forEach(json::Object &In, StringRef Key,
                    void (*Do)(json::Object &)) {
  if (json::Object *One = In.getObject(Key))
    Do(*One);
  else if (json::Array *All = In.getArray(Key))
    for (json::Value &Each : *All)
      if (Each.getAsObject())
        Do(*Each.getAsObject());
}

/// From their times, which is all that such a file has of them.
static void addRepetitions(json::Object &B) {
  const json::Array *Known = B.getArray("repetitions"),
                    *Times = B.getArray("repetitions_ns");
  if (!Times || (Known && !Known->empty()) || !B.get("counters"))
    return;
  double TimeNs = B.getNumber("time_ns").value_or(0),
         CpuShare = TimeNs ? B.getNumber("cpu_ns").value_or(0) / TimeNs : 1;
  json::Array Each;
  for (const json::Value &Ns : *Times)
    Each.push_back(
        json::Object{{"name", ""},
                     {"is_share", false},
                     {"time_ns", Ns},
                     {"cpu_ns", CpuShare * Ns.getAsNumber().value_or(0)},
                     {"counters", *B.get("counters")}});
  B["repetitions"] = std::move(Each);
}

static void migrateBenchmark(json::Object &B) {
  addRepetitions(B);
  std::string Name = B.getString("name").value_or("").str();
  const json::Object *Where = B.getObject("location");
  // An expression may hold any slash.
  size_t End = Where && Where->getString("file") == "<expression>"
                   ? Name.size()
                   : std::min(Name.find('/'), Name.size());
  B.try_emplace("id", json::Object{{"function", Name.substr(0, End)},
                                   {"arguments", Name.substr(End)},
                                   {"place", nullptr},
                                   {"parameters", json::Array()},
                                   {"occurrence", 0}});
  B.try_emplace("lacks_inputs", B.getString("error").value_or("").contains(
                                    "cannot be made up"));
}

void migrate(json::Object &Results) {
  for (StringRef Key : {"context", "other_contexts"})
    forEach(Results, Key, [](json::Object &Run) {
      if (json::Object *Settings = Run.getObject("experiment"))
        Settings->try_emplace("predictor", "trained");
    });
  forEach(Results, "benchmarks", migrateBenchmark);
  forEach(Results, "comparisons",
          [](json::Object &C) { C.try_emplace("timed", true); });
  const json::Array *Notes = Results.getArray("notes");
  Results.try_emplace(
      "interrupted",
      Notes && is_contained(*Notes, "interrupted: this is what was finished"));
}

} // namespace jitbench::schema
