// Forwards a signal that the recorder received, unless the command has also received it.
//
// A signal does not identify its other recipients, so two more processes report theirs. The listener is in the
// recorder's process group, and the supervisor is in a separate group:
//
//   recorder only          sent to the recorder's PID: forward it
//   recorder and listener  sent to the group, or by the terminal: forward it if the command has left the group
//   all three              sent to every process of the job, as Slurm does: do not forward it
#pragma once

#include "core/supervision/protocol.h"

#include <chrono>
#include <deque>

namespace rundiff::supervisor {

/// Opens a signalfd for all signals, which must be blocked.
int openSignalDescriptor();
/// Returns nullopt if no signal is pending.
std::optional<Request> readSignal(int signalDescriptor);

class SignalForwarder {
public:
    enum Receiver { Recorder, SignalListener, Supervisor };

    SignalForwarder(pid_t command, pid_t recorderGroup) : m_command(command), m_recorderGroup(recorderGroup) {}

    void addEvent(Receiver receiver, const Request& request);
    bool hasPendingSignals() const { return !m_events[Recorder].empty(); }
    /// Call it only after the listener has reported all signals that it has received.
    void forwardDueSignals();

private:
    using Clock = std::chrono::steady_clock;

    struct SignalEvent {
        int signal = 0;
        pid_t sender = 0;
        Clock::time_point time;
    };

    /// Removes the matching event of `receiver`, and returns whether there was one.
    bool consumeMatch(Receiver receiver, const SignalEvent& event);

    pid_t m_command;
    pid_t m_recorderGroup;
    std::array<std::deque<SignalEvent>, 3> m_events;
};

} // namespace rundiff::supervisor
