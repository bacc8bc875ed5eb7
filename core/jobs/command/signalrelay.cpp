#include "core/jobs/command/signalrelay.h"

#include "core/store/processstatus.h"

#include <algorithm>
#include <atomic>

#include <sys/resource.h>

namespace rundiff {
namespace {

using supervisor::makeSignalBit;
using supervisor::SignalBits;

// Read before main(), since Qt changes SIGPIPE and SIGCHLD.
// NOLINTBEGIN(bugprone-throwing-static-initialization)
const SignalBits initiallyIgnoredSignals = readSignalBits(::getpid(), "SigIgn:").value_or(0);
const SignalBits initiallyBlockedSignals = readSignalBits(::getpid(), "SigBlk:").value_or(0);
// NOLINTEND(bugprone-throwing-static-initialization)

/// These apply only to this process: its children and its terminal access.
constexpr std::array unrelayedSignals{SIGCHLD, SIGTTIN, SIGTTOU};
constexpr std::array faultSignals{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP, SIGXCPU};

/// Commands run sequentially, except for the two peers of a lockstep rerun.
constexpr std::size_t maxSupervisorCount = 2;
/// Each slot is a socket descriptor plus 1, or 0 if it is free.
std::array<std::atomic<int>, maxSupervisorCount> supervisorSlots;
std::atomic<SignalBits> receivedSignals;
std::atomic<int> undeliveredStopSignal;
std::array<struct sigaction, NSIG> previousActions;
sigset_t previousMask;

bool containsSignal(const auto& signals, int signal)
{
    return std::ranges::find(signals, signal) != signals.end();
}

bool sendToSupervisors(const supervisor::Request& request)
{
    bool isSent = false;
    for (const int slot : supervisorSlots) {
        isSent |= slot != 0 && supervisor::sendPacket(slot - 1, request);
    }
    return isSent;
}

void handleSignal(int signal, siginfo_t* info, void* /*context*/)
{
    const int error = errno;
    const bool isFromKernel = info->si_code > 0;
    const bool isFromSelf = !isFromKernel && info->si_pid == ::getpid();
    const bool isIgnored = (initiallyIgnoredSignals & makeSignalBit(signal)) != 0;
    if (containsSignal(faultSignals, signal) && (isFromKernel || isFromSelf)) {
        // The fault recurs on return.
        ::sigaction(signal, &previousActions[signal], nullptr);
    } else if (!isFromSelf) {
        receivedSignals |= makeSignalBit(signal);
        const bool isSent = sendToSupervisors({.signal = signal, .sender = isFromKernel ? 0 : info->si_pid});
        if (signal == SIGTSTP && !isIgnored) {
            // The shell waits for this process to stop.
            ::raise(SIGSTOP);
        } else if (!isSent && !isIgnored && containsSignal(supervisor::stopSignals, signal) &&
                   undeliveredStopSignal.exchange(signal) != 0) {
            // A second stop signal terminates a blocked recorder, for example on an unreachable file server.
            SignalRelay::terminateWithSignal(signal);
        }
    }
    errno = error;
}

} // namespace

SignalRelay::SignalRelay()
{
    undeliveredStopSignal = 0;
    struct sigaction action{};
    action.sa_sigaction = handleSignal;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    ::sigfillset(&action.sa_mask);
    // Includes ignored and blocked signals, since the command may install a handler for them.
    for (int signal = 1; signal < NSIG; ++signal) {
        ::sigaction(signal, containsSignal(unrelayedSignals, signal) ? nullptr : &action, &previousActions[signal]);
    }
    ::pthread_sigmask(SIG_UNBLOCK, &action.sa_mask, &previousMask);
}

SignalRelay::~SignalRelay()
{
    ::pthread_sigmask(SIG_SETMASK, &previousMask, nullptr);
    for (int signal = 1; signal < NSIG; ++signal) {
        if (!containsSignal(unrelayedSignals, signal)) {
            ::sigaction(signal, &previousActions[signal], nullptr);
        }
    }
}

SignalBits SignalRelay::getInitiallyIgnoredSignals()
{
    return initiallyIgnoredSignals;
}

SignalBits SignalRelay::getInitiallyBlockedSignals()
{
    return initiallyBlockedSignals;
}

void SignalRelay::attachSupervisor(int socket)
{
    for (std::atomic<int>& slot : supervisorSlots) {
        if (int freeSlot = 0; slot.compare_exchange_strong(freeSlot, socket + 1)) {
            break;
        }
    }
    if (const int signal = undeliveredStopSignal) {
        supervisor::sendPacket(socket, supervisor::Request{.signal = signal, .sender = ::getpid()});
    }
}

void SignalRelay::detachSupervisor(int socket)
{
    for (std::atomic<int>& slot : supervisorSlots) {
        int usedSlot = socket + 1;
        slot.compare_exchange_strong(usedSlot, 0);
    }
}

bool SignalRelay::hasUndeliveredStopSignal()
{
    return undeliveredStopSignal != 0;
}

bool SignalRelay::hasReceived(int signal)
{
    return (receivedSignals & makeSignalBit(signal)) != 0;
}

void SignalRelay::terminateWithSignal(int signal)
{
    const rlimit noCoreDump{};
    ::setrlimit(RLIMIT_CORE, &noCoreDump);
    std::signal(signal, SIG_DFL);
    ::kill(::getpid(), signal);
}

} // namespace rundiff
