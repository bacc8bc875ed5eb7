// Writes a job's output to a log file with secrets masked.
#pragma once

#include "core/base/message.h"
#include "core/run/secrets.h"

#include <QFile>

#include <chrono>
#include <functional>

namespace rundiff {

class MaskedLog {
public:
    using Listener = std::function<void(std::string_view)>;

    /// `listener` receives the same bytes as `file`. Throws Error if `file` cannot be created.
    MaskedLog(const std::filesystem::path& file, SecretMasker secrets, Listener listener = {});

    /// Also call it periodically with empty `bytes`, which flushes an unterminated line after a delay.
    void append(std::string_view bytes);
    void finish();

    /// The write error that truncated the file, or an empty message. The listener still receives all output.
    const Message& getError() const { return m_error; }
    /// The last non-blank line, even if it could not be written.
    std::string getLastLine() const;

private:
    /// Masks and emits the first `end` bytes of `m_line`.
    void emitLinePrefix(std::size_t end);

    QFile m_file;
    SecretMasker m_secrets;
    Listener m_listener;
    /// The whole current line, since its prefix determines whether later text is a secret.
    std::string m_line;
    /// The number of masked bytes of `m_line` already emitted.
    std::size_t m_emittedLength = 0;
    std::string m_pendingOutput;
    QByteArray m_tail;
    Message m_error;
    std::chrono::steady_clock::time_point m_lastInputTime;
};

/// Keeps only the text after the last carriage return of each line, which is a progress bar's final state.
QByteArray stripOverwrittenText(QByteArray text);

/// The last `maxBytes` of `log`, without overwritten text.
std::string readLogTail(const std::filesystem::path& log, std::size_t maxBytes);

} // namespace rundiff
