// Reads a text file incrementally, in chunks of complete lines.
#pragma once

#include "core/import/format.h"
#include "core/import/io/textdecoder.h"

namespace rundiff {

struct LineChunk {
    /// UTF-8. Ends in a line terminator unless `isLast` is set.
    std::string_view text;
    /// The offset of `text` in the decoded file.
    std::uint64_t offset = 0;
    /// The chunk ends the file. Never set while the file is tailed.
    bool isLast = false;
};

class LineReader {
public:
    explicit LineReader(std::filesystem::path file) : m_file(std::move(file)) {}

    /// `consumeChunk` returns the byte count that it consumed; the remainder is prepended to the next chunk. Throws
    /// Error if a limit is exceeded.
    void readChunks(const ReadContext& context, const std::function<std::size_t(const LineChunk&)>& consumeChunk);

    /// The fraction of the file that has been read.
    double getReadFraction() const { return m_readFraction; }

private:
    std::filesystem::path m_file;
    TextDecoder m_decoder;
    std::uint64_t m_offset = 0;
    double m_readFraction = 0;
    std::string m_pendingText;
};

} // namespace rundiff
