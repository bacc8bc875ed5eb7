#include "app/supervisor/signalforwarder.h"

#include <algorithm>

#include <sys/signalfd.h>

namespace rundiff::supervisor {
namespace {

using namespace std::chrono_literals;

/// The maximum delay between a sender's signal to the recorder and its signals to the job's other processes.
constexpr auto forwardingDelay = 300ms;
/// timeout(1) signals its child and then its group, and the kernel would merge the two.
constexpr auto mergeInterval = 30ms;
/// How long the recorder may take to report a signal that the others have received.
constexpr auto eventLifetime = 10s;

} // namespace

int openSignalDescriptor()
{
    sigset_t signals;
    ::sigfillset(&signals);
    return ::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

std::optional<Request> readSignal(int signalDescriptor)
{
    signalfd_siginfo info{};
    if (::read(signalDescriptor, &info, sizeof info) != sizeof info) {
        return std::nullopt;
    }
    return Request{.signal = static_cast<int>(info.ssi_signo),
                   .sender = info.ssi_code > 0 ? 0 : static_cast<pid_t>(info.ssi_pid)};
}

void SignalForwarder::addEvent(Receiver receiver, const Request& request)
{
    const Clock::time_point now = Clock::now();
    std::deque<SignalEvent>& events = m_events[receiver];
    if (receiver != Recorder) {
        std::erase_if(events, [&](const SignalEvent& event) { return now - event.time > eventLifetime; });
    } else if (!events.empty() && request.signal < SIGRTMIN && events.back().signal == request.signal &&
               events.back().sender == request.sender && now - events.back().time < mergeInterval) {
        return;
    }
    events.push_back({request.signal, request.sender, now});
}

bool SignalForwarder::consumeMatch(Receiver receiver, const SignalEvent& event)
{
    const auto isMatch = [&](const SignalEvent& otherEvent) {
        return otherEvent.signal == event.signal && otherEvent.sender == event.sender &&
               event.time - otherEvent.time < eventLifetime;
    };
    std::deque<SignalEvent>& events = m_events[receiver];
    const auto match = std::ranges::find_if(events, isMatch);
    if (match == events.end()) {
        return false;
    }
    // Copies that were merged in the recorder must not match a later signal.
    const Clock::time_point mergeEndTime = match->time + (event.signal < SIGRTMIN ? mergeInterval : 0ms);
    std::erase_if(
        events, [&](const SignalEvent& otherEvent) { return isMatch(otherEvent) && otherEvent.time <= mergeEndTime; });
    return true;
}

void SignalForwarder::forwardDueSignals()
{
    std::deque<SignalEvent>& pendingEvents = m_events[Recorder];
    for (; !pendingEvents.empty() && Clock::now() - pendingEvents.front().time >= forwardingDelay;
         pendingEvents.pop_front()) {
        const SignalEvent& event = pendingEvents.front();
        const bool reachedGroup = consumeMatch(SignalListener, event);
        const bool reachedSupervisor = consumeMatch(Supervisor, event);
        if (!reachedGroup) {
            ::kill(m_command, event.signal);
        } else if (!reachedSupervisor && ::getpgid(m_command) != m_recorderGroup) {
            ::kill(::getpgid(m_command) == m_command ? -m_command : m_command, event.signal);
        }
    }
}

} // namespace rundiff::supervisor
