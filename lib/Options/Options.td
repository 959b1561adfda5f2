include "llvm/Option/OptParser.td"

class Section<string title> : OptionGroup<title>, HelpText<title>;
def Choosing : Section<"1. What to time">;
def Sampling : Section<"2. How to time it">;
def Comparing : Section<"3. Comparisons and gates">;
def Insight : Section<"4. Evidence and insight">;
def Writing : Section<"5. Output">;
def Google : Section<"6. Google Benchmark's options">;
def Other : Section<"7. Other">;

// Help texts start with a space, since help2man needs two after an option.
class Switch<string name, Section group, string help>
    : Flag<["--"], name>, Group<group>, HelpText<" " # help>;
multiclass Valued<string name, string value, Section group, string help> {
  def NAME : Joined<["--"], name # "=">, MetaVarName<value>, Group<group>,
             HelpText<" " # help>;
  def NAME # _separate : Separate<["--"], name>, Alias<!cast<Joined>(NAME)>;
}

def e : Separate<["-"], "e">, MetaVarName<"CODE">, Group<Choosing>,
        HelpText<" Time an expression or statements (repeatable)">;
defm setup : Valued<"setup", "CODE", Choosing, "Declare and prepare what -e uses">;
def p : Separate<["-"], "p">, MetaVarName<"BUILD_DIR">, Group<Choosing>,
        HelpText<" Take flags and sources from its compile_commands.json">;
def p_joined : Joined<["-"], "p=">, Alias<p>;
def list_only : Switch<"list", Choosing, "Print the benchmarks' names">;
defm filter : Valued<"filter", "REGEX", Choosing, "Keep benchmarks whose names match">;
defm function : Valued<"function", "NAME", Choosing, "Time this function, used or not (repeatable)">;
defm set_values : Valued<"set", "NAME=VALUES", Choosing, "Replace or sweep: 1,2,5 or 1..8 or 8..4096*2">;
def latency : Switch<"latency", Choosing, "Feed each result into the next call">;
defm passes : Valued<"passes", "PIPELINE", Choosing, "Optimize IR input as opt would">;
def once : Switch<"once", Choosing, "Call each once, untimed, with its output">;
def watch : Switch<"watch", Choosing, "Rerun on each save, and compare">;

defm experiment : Valued<"experiment", "PRESET", Sampling, "auto (default), timeit or perftest">;
defm warmups : Valued<"warmups", "N", Sampling, "Measurements before sampling">;
defm samples : Valued<"samples", "N", Sampling, "Take exactly N samples">;
defm min_samples : Valued<"min-samples", "N", Sampling, "Take at least N samples">;
defm max_samples : Valued<"max-samples", "N", Sampling, "Take at most N samples">;
defm margin : Valued<"margin", "FRACTION", Sampling, "Relative margin of error to reach (1% to 5%)">;
defm confidence : Valued<"confidence", "FRACTION", Sampling, "Of every interval (95%)">;
defm statistic : Valued<"statistic", "NAME", Sampling, "median (default), min or mean">;
defm batch_time : Valued<"batch-time", "TIME", Sampling, "Length of one sample (125us)">;
defm time_limit : Valued<"time-limit", "TIME", Sampling, "For each benchmark and comparison (1s)">;
defm repetitions : Valued<"repetitions", "N", Sampling, "Measure in exactly N processes">;
defm seed : Valued<"seed", "N", Sampling, "Draw the same layouts as the run with this seed">;
defm compensation : Valued<"compensation", "METHOD", Sampling, "marginal (default), subtract or none">;
defm timeout : Valued<"timeout", "TIME", Sampling, "End a call that hangs (20s)">;
defm memory_limit : Valued<"memory-limit", "SIZE", Sampling, "End a benchmark that uses more (4G)">;

def cold : Switch<"cold", Sampling, "Flush the data from the caches before each call">;
def percentiles : Switch<"percentiles", Sampling, "Time single calls too">;
defm threads : Valued<"threads", "COUNTS", Sampling, "Call from so many threads at once">;
defm bytes : Valued<"bytes", "EXPR", Sampling, "The bytes that a call gets through">;
defm items : Valued<"items", "EXPR", Sampling, "The items that a call gets through">;

defm baseline : Valued<"baseline", "NAME", Comparing, "Compare the others with this benchmark">;
defm variant : Valued<"variant", "[LABEL=]FLAGS", Comparing, "Build this way too; a compiler may come first">;
defm against : Valued<"against", "OTHER", Comparing, "Compare with FILE, DIR, git:REV or RESULTS.json">;
defm noise : Valued<"noise", "FRACTION", Comparing, "A smaller difference is none (0.5%)">;
defm check_results : Valued<"check-results", "WHAT", Comparing, "On a different answer: warn, require or off">;
def bisect : Switch<"bisect", Comparing, "Find the pass, or the commit, that made it slower">;
defm fail_if_slower : Valued<"fail-if-slower", "FRACTION", Comparing, "Exit 1 on a larger slowdown">;
defm expect : Valued<"expect", "GATE", Comparing, "Exit 1 unless, say, 'fast < 0.5 * slow'">;

def time_identical : Switch<"time-identical", Comparing, "In a folder, time what all variants compile alike">;
defm exit_status : Valued<"exit-status", "SCHEME", Comparing, "plain, detailed, git-bisect or reduce">;

def build_costs : Switch<"build-costs", Insight, "Show code size and compile time">;
def activity : Switch<"activity", Insight, "List every warm-up and sample">;
def histogram : Switch<"histogram", Insight, "Draw each benchmark's samples">;
def explain : Switch<"explain", Insight, "Show the hot loop, its model, remarks and counts">;
def profile : Switch<"profile", Insight, "Show where the time goes, by line and function">;
def assembly : Switch<"asm", Insight, "Show the timed code; for variants, a diff">;
def ir : Switch<"ir", Insight, "Show the timed code's LLVM IR">;
defm counters : Valued<"counters", "LIST", Insight, "Count perf events, or all">;
def show_output : Switch<"show-output", Insight, "Pass the snippet's output to standard error">;
def perf_map : Switch<"perf-map", Insight, "Let perf name the snippet's functions">;
def debugger : Switch<"debugger", Insight, "Call each once, after gdb has attached">;
def time_report : Switch<"time-report", Insight, "Show where jitbench's own time went">;

defm format : Valued<"format", "NAME", Writing, "table, json, csv, markdown, html, gbench, lnt or folded">;
def o : Separate<["-"], "o">, MetaVarName<"FILE">, Group<Writing>,
        HelpText<" Also save, in the format of the extension">;
defm revision : Valued<"revision", "TEXT", Writing, "Names this run in a history, and in LNT">;
defm lnt_unit : Valued<"lnt-unit", "UNIT", Writing, "s (default), ms, us or ns">;
defm lnt_machine : Valued<"lnt-machine", "NAME", Writing, "The machine's name in LNT">;

defm benchmark_filter : Valued<"benchmark_filter", "REGEX", Google, "As --filter; a leading - excludes">;
defm benchmark_format : Valued<"benchmark_format", "NAME", Google, "console, json or csv">;
defm benchmark_out : Valued<"benchmark_out", "FILE", Google, "Also save to FILE">;
defm benchmark_out_format : Valued<"benchmark_out_format", "NAME", Google, "json (default), console or csv">;
def benchmark_list : Switch<"benchmark_list_tests", Google, "As --list">;
def benchmark_list_if : Joined<["--"], "benchmark_list_tests=">;
defm benchmark_min_time : Valued<"benchmark_min_time", "TIME", Google, "Sample for 0.5s, or in batches of 100x">;
defm benchmark_repetitions : Valued<"benchmark_repetitions", "N", Google, "As --repetitions">;
def benchmark_other : Joined<["--"], "benchmark_">, MetaVarName<"NAME">, Group<Google>,
        HelpText<" Its other options are honoured, or get a note">;
def benchmark_verbosity : Joined<["--"], "v=">;

def no_cache : Switch<"no-cache", Other, "Compile afresh, and keep nothing">;
def clear_cache : Switch<"clear-cache", Other, "Empty the cache of compiled code">;
defm cache_size : Valued<"cache-size", "SIZE", Other, "Bound the cache (1G)">;
def check_machine : Switch<"check-machine", Other, "Say what precision to expect here">;
def print_lit_dir : Switch<"print-lit-dir", Other, "Print the folder of the lit test format">;
def print_features : Switch<"print-features", Other, "Print the processor's features">;
def help : Switch<"help", Other, "Print this">;
def h : Flag<["-"], "h">, Alias<help>;
def version : Switch<"version", Other, "Print the version">;
