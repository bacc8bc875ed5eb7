#include "core/supervision/maskedlog.h"

#include "core/base/error.h"

#include <cstring>

namespace rundiff {
namespace {

using namespace std::chrono_literals;

/// The index after the last of `characters` in `text`, or 0.
std::size_t findEndOfLast(std::string_view text, std::string_view characters)
{
    std::size_t end = 0;
    for (const char character : characters) {
        if (const void* match = ::memrchr(text.data() + end, character, text.size() - end)) {
            end = static_cast<std::size_t>(static_cast<const char*>(match) - text.data()) + 1;
        }
    }
    return end;
}

} // namespace

MaskedLog::MaskedLog(const std::filesystem::path& file, SecretMasker secrets, Listener listener)
    : m_file(file), m_secrets(std::move(secrets)), m_listener(std::move(listener))
{
    if (!m_file.open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
        throw Error(
            defineMessage("launch.write_failed", "Cannot write %1: %2").arg(file, m_file.errorString().toStdString()));
    }
}

void MaskedLog::emitLinePrefix(std::size_t end)
{
    const std::string maskedText = m_secrets.maskText(std::string_view(m_line).substr(0, end));
    if (maskedText.size() > m_emittedLength) {
        m_pendingOutput.append(maskedText, std::exchange(m_emittedLength, maskedText.size()));
    }
}

void MaskedLog::append(std::string_view bytes)
{
    // For an unterminated line: the bytes buffered for its last token, and the bytes retained as masking context.
    constexpr std::size_t maxTokenLength = 8 << 10;
    constexpr std::size_t contextLength = 1 << 10;
    const auto now = std::chrono::steady_clock::now();
    m_lastInputTime = bytes.empty() ? m_lastInputTime : now;
    m_line += bytes;
    if (const std::size_t linesEnd = findEndOfLast(m_line, "\n\r"); linesEnd > 0) {
        emitLinePrefix(linesEnd);
        m_line.erase(0, linesEnd);
        m_emittedLength = 0;
    }
    // The last token of a prompt or progress bar may be a prefix of a secret, so it is emitted after a delay.
    const std::size_t tokenStart =
        std::max(findEndOfLast(m_line, " "), m_line.size() - std::min(m_line.size(), maxTokenLength));
    const std::size_t end = now - m_lastInputTime > 1s ? m_line.size() : tokenStart;
    emitLinePrefix(end);
    if (end > maxTokenLength) {
        m_line.erase(0, end - contextLength);
        m_emittedLength = m_secrets.maskText(std::string_view(m_line).substr(0, contextLength)).size();
    }
    if (!m_pendingOutput.empty()) {
        // Stop after a failed write, since a truncated line could be parsed as a different number.
        if (const qint64 startOffset = m_file.pos();
            m_error.empty() &&
            m_file.write(m_pendingOutput.data(), std::ssize(m_pendingOutput)) != std::ssize(m_pendingOutput)) {
            m_error = defineMessage("job.output_truncated", "The output log %1 is truncated: %2")
                          .arg(m_file.fileName().toStdString(), m_file.errorString().toStdString());
            m_file.resize(startOffset);
        }
        if (m_listener) {
            m_listener(m_pendingOutput);
        }
        constexpr qsizetype maxTailBytes = 4096;
        m_tail = m_tail
                     .append(QByteArrayView(m_pendingOutput)
                                 .last(std::min<qsizetype>(maxTailBytes, std::ssize(m_pendingOutput))))
                     .right(maxTailBytes);
        m_pendingOutput.clear();
    }
}

void MaskedLog::finish()
{
    m_lastInputTime = {};
    append({});
}

std::string MaskedLog::getLastLine() const
{
    return stripOverwrittenText(m_tail).trimmed().split('\n').last().toStdString();
}

QByteArray stripOverwrittenText(QByteArray text)
{
    QByteArrayList lines = text.replace("\r\n", "\n").split('\n');
    for (QByteArray& line : lines) {
        line = line.mid(line.lastIndexOf('\r', -2) + 1);
    }
    return lines.join('\n');
}

std::string readLogTail(const std::filesystem::path& log, std::size_t maxBytes)
{
    QFile file(log);
    if (!file.open(QIODevice::ReadOnly) ||
        !file.seek(std::max<qint64>(0, file.size() - static_cast<qint64>(maxBytes)))) {
        return {};
    }
    return stripOverwrittenText(file.readAll()).toStdString();
}

} // namespace rundiff
