#include "SshConnection.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <poll.h>
#include <sys/wait.h>

using namespace llvm;

namespace jitbench {

/// It holds no text of the user's. A command's PATH often lacks that folder.
constexpr char FarCommand[] =
    "sh -c 'PATH=$PATH:$HOME/.local/bin; exec jitbench --serve'";
constexpr double SilenceNs = 30e9, ExitNs = 5e9;

Expected<std::unique_ptr<Connection>>
Connection::open(const std::string &Name, std::function<bool()> Interrupted) {
  auto Made = std::make_unique<SshConnection>(Name, std::move(Interrupted));
  if (Error E = Made->connect())
    return E;
  return Made;
}

Error SshConnection::connect() {
  auto Refuse = [&](const Twine &Why) {
    return createStringError("--host: " + Why);
  };
  ErrorOr<std::string> Program = sys::findProgramByName("ssh");
  int Ends[2];
  if (!Program)
    return Refuse("cannot find ssh, through which " + Name + " is reached");
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) ||
      (Pid = fork()) < 0)
    return Refuse("cannot start ssh: " + errnoAsErrorCode().message());
  if (!Pid) {
    // After Ctrl-C it is still needed, to end what runs over there.
    std::signal(SIGINT, SIG_IGN);
    dup2(Ends[1], STDIN_FILENO);
    dup2(Ends[1], STDOUT_FILENO);
    execl(Program->c_str(), "ssh", "-T", "--", Name.c_str(), FarCommand,
          nullptr);
    _exit(EXIT_FAILURE);
  }
  close(Ends[1]);
  Socket = Ends[0];

  // A user may take any time over a password.
  std::string Line;
  for (char Next = 0; Next != '\n' || !Line.starts_with(Greeting);) {
    if (Next == '\n')
      Line.clear();
    if (!awaitBytes(HUGE_VAL) || ::read(Socket, &Next, 1) != 1) {
      constexpr int NotFound = 127, OfSsh = 255;
      int Status = hangUp();
      return Refuse(Status == OfSsh || Status < 0
                        ? "ssh cannot connect to " + Name
                    : Status == NotFound
                        ? Name + " has no jitbench on its PATH or in "
                                 "~/.local/bin; install it there"
                        : "the jitbench on " + Name +
                              " did not start, or is too old to serve; install "
                              "this version there");
    }
    Line += Next == '\n' ? "" : std::string(1, Next);
  }
  if (StringRef Version = StringRef(Line).drop_front(Greeting.size());
      Version != wireVersion())
    return Refuse("the jitbench on " + Name + " is " + Version +
                  ", and this one is " + wireVersion() +
                  "; install the same on both");
  Far = call<&Service::processor>();
  return Failure.empty() ? Error::success() : Refuse(Failure);
}

/// After an interruption, the far side has only a moment to answer.
bool SshConnection::awaitBytes(double LimitNs) {
  constexpr int CheckMs = 20;
  for (double StartNs = steadyNowNs(); steadyNowNs() - StartNs < LimitNs;) {
    if (Interrupted() && Far.Triple.empty())
      return false;
    if (Interrupted() && !std::exchange(SentInterrupt, true))
      send(FrameHeader::Interrupt);
    if (pollfd Waiting{Socket, POLLIN}; poll(&Waiting, 1, CheckMs) > 0)
      return true;
    LimitNs = SentInterrupt ? std::min(LimitNs, ExitNs) : LimitNs;
  }
  return false;
}

void SshConnection::send(uint64_t Kind, StringRef Payload) {
  if (Socket >= 0 && !writeFrame(Socket, Kind, Payload))
    lose("was lost");
}

std::string SshConnection::awaitReply() {
  FrameHeader Header;
  for (std::string Payload; Socket >= 0;)
    if (!awaitBytes(SilenceNs))
      lose("has gone silent");
    else if (!readFrame(Socket, Header, Payload))
      lose("was lost");
    else if (Header.Kind == FrameHeader::Reply)
      return Payload;
    else if (Header.Kind == FrameHeader::Output)
      (outs() << Payload).flush();
    else if (Header.Kind == FrameHeader::Advance)
      Listening.Advance(unpack<double>(Payload).value_or(0));
    else if (Header.Kind == FrameHeader::Question)
      answer(Payload);
  return "";
}

void SshConnection::answer(StringRef Question) {
  SentQuestion Asked = unpack<SentQuestion>(Question).value_or(SentQuestion());
  Listening.Answer(Asked);
  send(FrameHeader::Reply, pack(Asked));
}

void SshConnection::lose(const Twine &How) {
  Failure = ("the connection to " + Name + " " + How).str();
  if (Pid > 0)
    kill(Pid, SIGKILL);
  hangUp();
}

/// The far side takes the end of its input as the order to clear up and go.
int SshConnection::hangUp() {
  if (Socket < 0)
    return -1;
  shutdown(Socket, SHUT_WR);
  // Until it has connected, there is nothing over there to wait for.
  if (Far.Triple.empty() && Interrupted())
    kill(Pid, SIGTERM);
  int Status = 0;
  constexpr useconds_t CheckUs = 1000;
  for (double StartNs = steadyNowNs(); !waitpid(Pid, &Status, WNOHANG);
       usleep(CheckUs))
    if (steadyNowNs() - StartNs > ExitNs)
      kill(Pid, SIGKILL);
  close(std::exchange(Socket, -1));
  Pid = 0;
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : -1;
}

} // namespace jitbench
