#include "app/supervisor/outputpump.h"

#include "core/supervision/protocol.h"

#include <fcntl.h>
#include <poll.h>

namespace rundiff::supervisor {
namespace {

using namespace std::chrono_literals;

constexpr int pipeCapacity = 1 << 20;
constexpr auto pollInterval = 100ms;
/// After a read of less than `batchSize` the pump pauses, since a wake-up for each line costs more than masking it.
constexpr ssize_t batchSize = 1 << 14;
constexpr auto batchInterval = 2ms;

} // namespace

void writeToStandardError(std::string_view bytes)
{
    while (!bytes.empty()) {
        if (const ssize_t size = ::write(STDERR_FILENO, bytes.data(), bytes.size()); size > 0) {
            bytes.remove_prefix(size);
        } else if (pollfd request{.fd = STDERR_FILENO, .events = POLLOUT};
                   errno != EAGAIN || ::poll(&request, 1, -1) < 0) {
            return;
        }
    }
}

OutputPump::OutputPump(const std::filesystem::path& log, SecretMasker secrets, bool echoesOutput)
    : m_log(log, std::move(secrets), echoesOutput ? writeToStandardError : MaskedLog::Listener())
{
}

void OutputPump::start(int pipe)
{
    ::fcntl(pipe, F_SETPIPE_SZ, pipeCapacity);
    m_thread = std::jthread([this, pipe] { copyOutput(pipe); });
}

Message OutputPump::flush()
{
    m_isFlushRequested = true;
    return m_flushResult.get_future().get();
}

void OutputPump::copyOutput(int pipe)
{
    std::string buffer(pipeCapacity, '\0');
    bool isFlushed = false;
    for (bool isOpen = true; isOpen;) {
        // One read takes all that the pipe held when the flush was requested.
        const bool isFlushing = m_isFlushRequested && !isFlushed;
        ssize_t size = 0;
        if (waitUntilReadable(pipe, isFlushing ? 0ms : pollInterval)) {
            size = ::read(pipe, buffer.data(), buffer.size());
            isOpen = size > 0;
        }
        m_log.append(std::string_view(buffer).substr(0, std::max<ssize_t>(size, 0)));
        if (isFlushing || !isOpen) {
            m_log.finish();
            if (!std::exchange(isFlushed, true)) {
                m_flushResult.set_value(m_log.getError());
            }
        } else if (size < batchSize) {
            std::this_thread::sleep_for(batchInterval);
        }
    }
}

} // namespace rundiff::supervisor
