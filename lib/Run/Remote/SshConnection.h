// The near end of a connection.

#ifndef JITBENCH_LIB_RUN_REMOTE_SSHCONNECTION_H
#define JITBENCH_LIB_RUN_REMOTE_SSHCONNECTION_H

#include "Wire.h"
#include "llvm/Support/SaveAndRestore.h"

namespace jitbench {

class SshConnection final : public Connection {
public:
  SshConnection(std::string Name, std::function<bool()> Interrupted)
      : Name(std::move(Name)), Interrupted(std::move(Interrupted)) {}
  ~SshConnection() override { hangUp(); }
  llvm::Error connect();

  const Processor &processor() const override { return Far; }
  std::unique_ptr<Host> host(const Request &Asked,
                             const Progress &Watcher) override;
  std::string failure() const override { return Failure; }

  /// Once the connection is lost, a result is as it is constructed by default.
  template <auto Member> auto call(auto &&...Given) {
    return callAs(Member, indexOf<Member>(),
                  std::forward<decltype(Given)>(Given)...);
  }
  Service::Id newId() { return ++LastId; }

  /// What hears from the far side while that takes samples.
  struct Listener {
    std::function<void(double Fraction)> Advance = [](double) {};
    std::function<void(SentQuestion &)> Answer = [](SentQuestion &) {};
  };
  template <auto Member> auto callWith(Listener Own, auto &&...Given) {
    llvm::SaveAndRestore During(Listening, std::move(Own));
    return call<Member>(std::forward<decltype(Given)>(Given)...);
  }

private:
  template <auto Member, size_t Index = 0> static constexpr uint64_t indexOf() {
    constexpr auto Other = std::get<Index>(Operations);
    if constexpr (std::is_same_v<decltype(Other), const decltype(Member)>)
      if constexpr (Other == Member)
        return Index;
    if constexpr (Index + 1 < std::tuple_size_v<decltype(Operations)>)
      return indexOf<Member, Index + 1>();
    return Index;
  }
  template <typename Result, typename... Parameters>
  Result callAs(Result (Service::*)(Parameters...), uint64_t Index,
                std::type_identity_t<Parameters>... Given) {
    send(Index, pack(std::tuple(std::move(Given)...)));
    if constexpr (!std::is_void_v<Result>)
      return unpack<Result>(awaitReply()).value_or(Result());
  }

  void send(uint64_t Kind, llvm::StringRef Payload = {});
  std::string awaitReply();
  void answer(llvm::StringRef Question);
  bool awaitBytes(double LimitNs);
  /// Gives the exit status of ssh.
  int hangUp();
  void lose(const llvm::Twine &How);

  std::string Name, Failure;
  std::function<bool()> Interrupted;
  Listener Listening;
  Processor Far;
  int Socket = -1, Pid = 0;
  bool SentInterrupt = false;
  Service::Id LastId = 0;
};

} // namespace jitbench

#endif
