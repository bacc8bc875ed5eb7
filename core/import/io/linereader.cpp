#include "core/import/io/linereader.h"

#include "core/base/error.h"
#include "core/import/io/textfile.h"

namespace rundiff {

void LineReader::readChunks(const ReadContext& context,
                            const std::function<std::size_t(const LineChunk&)>& consumeChunk)
{
    constexpr std::uint64_t maxBomBytes = 4;
    const InputFile file(m_file);
    checkFileSize(m_file, file.size(), limits::maxTextMegabytes);
    if (context.reader && file.size() < maxBomBytes) {
        return;
    }
    while (m_decoder.getPosition() < file.size() && !context.stopToken.stop_requested()) {
        // The chunk size grows with the pending text, so that scanning a long line does not take quadratic time.
        const std::size_t byteCount = m_decoder.decodeChunk(file, m_pendingText.size() / 4, m_pendingText);
        m_readFraction = static_cast<double>(m_decoder.getPosition()) / static_cast<double>(file.size());
        const bool isLast = m_decoder.getPosition() == file.size() && !context.reader;
        const auto isLineEnd = [](char c) { return c == '\n' || c == '\r'; };
        const std::size_t completeLength =
            m_pendingText.rend() - std::find_if(m_pendingText.rbegin(), m_pendingText.rend(), isLineEnd);
        const std::size_t firstLineLength = std::ranges::find_if(m_pendingText, isLineEnd) - m_pendingText.begin();
        if (std::max(firstLineLength, m_pendingText.size() - completeLength) >
            limits::maxLineMegabytes * limits::megabyte) {
            throw Error(
                defineMessage("import.line_too_long", "%1 has a line that exceeds the limit of %2 MB, after byte %3.")
                    .arg(m_file, limits::maxLineMegabytes, m_offset));
        }
        if (completeLength > 0 || isLast) {
            const std::size_t consumedLength =
                consumeChunk({std::string_view(m_pendingText).substr(0, isLast ? m_pendingText.size() : completeLength),
                              m_offset, isLast});
            m_pendingText.erase(0, consumedLength);
            m_offset += consumedLength;
        }
        context.reportProgress(byteCount);
    }
}

} // namespace rundiff
