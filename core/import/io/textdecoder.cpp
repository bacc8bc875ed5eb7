#include "core/import/io/textdecoder.h"

#include <algorithm>

namespace rundiff {
namespace {

QStringDecoder createDecoder(std::string_view head)
{
    return QStringDecoder(QStringConverter::encodingForData(head).value_or(QStringConverter::Utf8));
}

} // namespace

std::string decodeText(std::string_view bytes)
{
    return QString(createDecoder(bytes).decode(bytes)).toStdString();
}

std::size_t TextDecoder::decodeChunk(const InputFile& file, std::size_t minByteCount, std::string& text)
{
    constexpr std::size_t chunkBytes = 1 << 18;
    m_bytes.resize(std::min<std::uint64_t>(file.size() - m_position, std::max(chunkBytes, minByteCount)));
    file.readBytes(m_position, m_bytes.data(), m_bytes.size());
    if (m_position == 0) {
        m_decoder = createDecoder(m_bytes);
    }
    m_position += m_bytes.size();
    text += std::string_view(QString(m_decoder.decode(m_bytes)).toUtf8());
    return m_bytes.size();
}

} // namespace rundiff
