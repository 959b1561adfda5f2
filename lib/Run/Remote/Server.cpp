// The far end of a connection. One thread reads frames, so that an interruption
// or the end of the stream is noticed while a benchmark runs.

#include "Wire.h"
#include "jitbench/Support/Subprocess.h"
#include <condition_variable>
#include <csignal>
#include <deque>
#include <fcntl.h>
#include <mutex>
#include <poll.h>
#include <thread>

using namespace llvm;

namespace jitbench {

namespace {
class FarEnd {
public:
  FarEnd();
  void serve(const std::string &Prefix);

private:
  std::optional<std::string> serveUntilReply();
  void ask(SentQuestion &Asked);
  void advance(double Fraction);
  void listen();
  void send(uint64_t Kind, StringRef Payload = {});
  std::optional<std::pair<uint64_t, std::string>> await(bool Spins);
  void passOutputOn();
  template <typename Result, typename... Parameters>
  void answer(Result (Service::*Member)(Parameters...), StringRef Payload);

  Service *Own = nullptr;
  double AdvancedNs = 0;
  int In, Out;
  /// Takes the place of standard output, for benchmarks that are given that.
  MemoryFile Printed;
  off_t Passed = 0;
  std::mutex Queueing, Sending;
  std::condition_variable Arrived;
  std::deque<std::pair<uint64_t, std::string>> Calls;
  std::atomic<bool> Interrupted = false, Closed = false, HasCalls = false;
};
} // namespace

FarEnd::FarEnd()
    : In(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)),
      Out(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
  int Nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
  dup2(Nothing, STDIN_FILENO);
  close(Nothing);
  dup2(Printed.descriptor(), STDOUT_FILENO);
  raw_fd_ostream(Out, /*shouldClose=*/false)
      << '\n'
      << Greeting << wireVersion() << '\n';
}

void FarEnd::send(uint64_t Kind, StringRef Payload) {
  std::scoped_lock Held(Sending);
  writeFrame(Out, Kind, Payload);
}

void FarEnd::listen() {
  FrameHeader Header;
  for (std::string Payload;;) {
    if (pollfd Waiting{In, POLLIN}; poll(&Waiting, 1, AliveMs) <= 0) {
      send(FrameHeader::Alive);
      continue;
    }
    if (!readFrame(In, Header, Payload))
      break;
    if (Header.Kind == FrameHeader::Interrupt) {
      Interrupted = true;
      continue;
    }
    std::scoped_lock Held(Queueing);
    Calls.emplace_back(Header.Kind, std::move(Payload));
    HasCalls = true;
    Arrived.notify_one();
  }
  std::scoped_lock Held(Queueing);
  Interrupted = Closed = true;
  Arrived.notify_one();
}

/// A CPU that went idle between two batches would start the next one slowly.
std::optional<std::pair<uint64_t, std::string>> FarEnd::await(bool Spins) {
  constexpr double SpinNs = 200e6;
  for (double StartNs = steadyNowNs();
       Spins && !HasCalls && !Closed && steadyNowNs() - StartNs < SpinNs;)
    std::this_thread::yield();
  std::unique_lock Held(Queueing);
  Arrived.wait(Held, [&] { return HasCalls || Closed; });
  if (Closed)
    return std::nullopt;
  auto Next = std::move(Calls.front());
  Calls.pop_front();
  HasCalls = !Calls.empty();
  return Next;
}

void FarEnd::passOutputOn() {
  char Bytes[PIPE_BUF];
  for (ssize_t Size = 0;
       (Size = pread(Printed.descriptor(), Bytes, sizeof(Bytes), Passed)) > 0;
       Passed += Size)
    send(FrameHeader::Output, StringRef(Bytes, Size));
}

template <typename Result, typename... Parameters>
void FarEnd::answer(Result (Service::*Member)(Parameters...),
                    StringRef Payload) {
  auto Given = unpack<std::tuple<Parameters...>>(Payload);
  auto Call = [&](Parameters &...Each) {
    return (Own->*Member)(std::move(Each)...);
  };
  if (!Given) {
    Closed = true;
  } else if constexpr (std::is_void_v<Result>) {
    std::apply(Call, *Given);
  } else {
    std::string Reply = pack(std::apply(Call, *Given));
    passOutputOn();
    send(FrameHeader::Reply, Reply);
  }
}

/// Nothing at the end of the stream.
std::optional<std::string> FarEnd::serveUntilReply() {
  while (auto Next = await(Own->holdsCpu())) {
    if (Next->first == FrameHeader::Reply)
      return std::move(Next->second);
    std::apply(
        [&, Index = uint64_t(0)](auto... Member) mutable {
          ((Index++ == Next->first ? answer(Member, Next->second) : void()),
           ...);
        },
        Operations);
  }
  return std::nullopt;
}

void FarEnd::ask(SentQuestion &Asked) {
  send(FrameHeader::Question, pack(Asked));
  if (auto Reply = unpack<SentQuestion>(serveUntilReply().value_or("")))
    Asked = std::move(*Reply);
}

/// Each frame disturbs a batch, so they are few.
void FarEnd::advance(double Fraction) {
  constexpr double EveryNs = 200e6;
  if (steadyNowNs() - AdvancedNs < EveryNs)
    return;
  AdvancedNs = steadyNowNs();
  passOutputOn();
  send(FrameHeader::Advance, pack(Fraction));
}

void FarEnd::serve(const std::string &Prefix) {
  std::thread([this] { listen(); }).detach();
  Service Served(Prefix,
                 {.Advance = [this](double Fraction) { advance(Fraction); },
                  .Interrupted = [this] { return Interrupted.load(); }},
                 [this](SentQuestion &Asked) { ask(Asked); });
  Own = &Served;
  serveUntilReply();
  Own = nullptr;
}

void serve(const std::string &Prefix) {
  // Its thread may outlast this call.
  static auto *const Only = new FarEnd;
  Only->serve(Prefix);
}

} // namespace jitbench
