// Relays this process's signals to the supervisors of its commands, which decide whether to forward them.
#pragma once

#include "core/supervision/protocol.h"

namespace rundiff {

/// While an instance exists, only SIGKILL terminates this process before its commands. At most one may exist.
class SignalRelay {
public:
    SignalRelay();
    SignalRelay(const SignalRelay&) = delete;
    SignalRelay& operator=(const SignalRelay&) = delete;
    ~SignalRelay();

    /// The signal dispositions and mask at process start.
    static supervisor::SignalBits getInitiallyIgnoredSignals();
    static supervisor::SignalBits getInitiallyBlockedSignals();

    /// Also delivers a stop signal that arrived while no supervisor was attached.
    static void attachSupervisor(int socket);
    static void detachSupervisor(int socket);

    /// Whether a stop signal arrived while no command was running.
    static bool hasUndeliveredStopSignal();
    static bool hasReceived(int signal);

    /// Terminates this process with `signal`, without a core dump.
    static void terminateWithSignal(int signal);
};

} // namespace rundiff
