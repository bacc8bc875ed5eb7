// Converts text to UTF-8, from the encoding that a byte-order mark specifies or else from UTF-8.
#pragma once

#include "core/import/io/inputfile.h"

#include <QStringDecoder>

#include <string>

namespace rundiff {

std::string decodeText(std::string_view bytes);

/// Decodes a file chunk by chunk, so that the whole file is never held as UTF-16.
class TextDecoder {
public:
    /// Appends the next chunk, of at least `minByteCount` bytes if available, to `text`. Returns the bytes read.
    std::size_t decodeChunk(const InputFile& file, std::size_t minByteCount, std::string& text);
    std::uint64_t getPosition() const { return m_position; }

private:
    QStringDecoder m_decoder;
    std::string m_bytes;
    std::uint64_t m_position = 0;
};

} // namespace rundiff
