// Copies a command's output, masked, to its log and to stderr.
#pragma once

#include "core/supervision/maskedlog.h"

#include <atomic>
#include <future>
#include <thread>

namespace rundiff::supervisor {

/// Returns on a write error, such as a closed pipe.
void writeToStandardError(std::string_view bytes);

/// Runs on a separate thread, so that a blocked stderr does not delay signal handling.
class OutputPump {
public:
    /// Throws Error if `log` cannot be created.
    OutputPump(const std::filesystem::path& log, SecretMasker secrets, bool echoesOutput);

    /// The destructor then waits until every writer has closed `pipe`.
    void start(int pipe);
    /// Blocks until all output so far is in the log, and returns the log's write error, if any. Call it only once.
    Message flush();

private:
    void copyOutput(int pipe);

    MaskedLog m_log;
    std::atomic<bool> m_isFlushRequested = false;
    std::promise<Message> m_flushResult;
    std::jthread m_thread;
};

} // namespace rundiff::supervisor
