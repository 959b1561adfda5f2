// Forks workers, and tells how they have ended.

#ifndef JITBENCH_EXECUTOR_SUPERVISOR_H
#define JITBENCH_EXECUTOR_SUPERVISOR_H

#include "Executor.h"

namespace jitbench::executor {

// Supervisor.cpp

bool startSupervising();
/// Returns the worker's process identifier, or zero.
uint64_t spawnWorker(uint64_t MailboxIndex);
uint64_t expectWorker(uint64_t MailboxIndex);
void adoptWorker(uint64_t MailboxIndex, pid_t Pid);
/// In a template, carries out its mailbox's request. Gives null there, and in
/// the new worker that worker's mailbox.
Mailbox *forkSibling(Mailbox &Template);
/// Looks after the workers until the socket has something to read.
void superviseUntilRequest();

// Guard.cpp

/// If it is the one that the mailbox asks for.
void raiseGuard(Guard Which);

// Crash.cpp

void recordCrashes();

} // namespace jitbench::executor

#endif
