#include "app/cli/terminal.h"

#include "core/report/texttable.h"
#include "core/run/secrets.h"

#include <array>
#include <csignal>
#include <iostream>

#include <semaphore.h>
#include <unistd.h>

namespace rundiff::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::array stopSignals{SIGINT, SIGTERM, SIGHUP};

/// sem_post() is async-signal-safe.
sem_t signalSemaphore;

void installStopHandler(void (*handler)(int))
{
    for (const int signal : stopSignals) {
        // Preserves nohup's SIG_IGN.
        if (std::signal(signal, handler) == SIG_IGN && signal == SIGHUP) {
            std::signal(signal, SIG_IGN);
        }
    }
}

} // namespace

void printNote(const std::string& text)
{
    std::cerr << toPrintable(text) + '\n';
}

void printWarning(const Message& message)
{
    printNote(translate("Terminal", "warning: %1").arg(message));
}

void printError(const Message& message)
{
    printNote(translate("Terminal", "error: %1").arg(SecretMasker::fromEnvironment().maskMessage(message)));
}

void ProgressLine::show(const std::string& text)
{
    const bool isTerminal = ::isatty(STDERR_FILENO) != 0;
    const auto now = std::chrono::steady_clock::now();
    if (now - m_lastUpdateTime >= (isTerminal ? 200ms : 2s)) {
        m_lastUpdateTime = now;
        m_isVisible = isTerminal;
        // Disables line wrapping, since a wrapped line cannot be rewritten.
        std::cerr << (isTerminal ? "\r\x1b[K\x1b[?7l" + toPrintable(text) + "\x1b[?7h" : toPrintable(text) + '\n');
    }
}

void ProgressLine::clear()
{
    if (m_isVisible) {
        std::cerr << "\r\x1b[K";
        m_isVisible = false;
    }
}

InterruptHandler::InterruptHandler()
{
    ::sem_init(&signalSemaphore, 0, 0);
    installStopHandler([](int) { ::sem_post(&signalSemaphore); });
    m_listener = std::jthread([this] {
        ::sem_wait(&signalSemaphore);
        // A second Ctrl+C terminates the process immediately.
        std::signal(SIGINT, SIG_DFL);
        m_stopSource.request_stop();
    });
}

InterruptHandler::~InterruptHandler()
{
    installStopHandler(SIG_DFL);
    ::sem_post(&signalSemaphore);
}

} // namespace rundiff::cli
