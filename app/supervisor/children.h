// Starts and lists the supervisor's child processes.
#pragma once

#include "core/supervision/protocol.h"

#include <vector>

namespace rundiff::supervisor {

/// Its stdout and stderr are `outputPipe`. Returns -1 if fork() fails.
pid_t startCommand(char** argv, const Configuration& configuration, int outputPipe);

struct SignalListener {
    pid_t process = -1;
    /// It sends a Request for each signal that it receives.
    int socket = -1;
};

/// Starts the process that reports signals sent to the process group. If the supervisor dies, it drains
/// `outputPipe`, so that the command does not receive SIGPIPE.
SignalListener startSignalListener(int recorderSocket, int outputPipe, bool echoesOutput);

std::vector<pid_t> listDescendants();

} // namespace rundiff::supervisor
