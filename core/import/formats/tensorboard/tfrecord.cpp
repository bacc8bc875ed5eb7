#include "core/import/formats/tensorboard/tfrecord.h"

#include "core/import/io/protowire.h"

#include <crc32c/crc32c.h>

#include <array>
#include <bit>

namespace rundiff::tfrecord {
namespace {

constexpr std::size_t lengthSize = 8;
constexpr std::size_t checksumSize = 4;
constexpr std::size_t recordHeaderSize = lengthSize + checksumSize;
/// The maximum size of a protocol buffer.
constexpr std::uint64_t maxRecordBytes = std::uint64_t{1} << 31;
/// Usually enough to include the end of a chunk's last record.
constexpr std::size_t readAheadBytes = 1 << 14;

std::uint32_t computeMaskedChecksum(const char* bytes, std::size_t byteCount)
{
    constexpr std::uint32_t maskDelta = 0xa282ead8;
    return std::rotr(crc32c::Crc32c(bytes, byteCount), 15) + maskDelta;
}

/// Scalar events are short, so the checksums of small lengths are precomputed.
inline std::uint32_t getLengthChecksum(std::uint64_t length)
{
    const auto computeChecksum = [](std::uint64_t value) {
        return computeMaskedChecksum(reinterpret_cast<const char*>(&value), lengthSize);
    };
    static const auto table = [&] {
        std::array<std::uint32_t, 256> checksums{};
        for (std::size_t value = 0; value < checksums.size(); ++value) {
            checksums[value] = computeChecksum(value);
        }
        return checksums;
    }();
    return length < table.size() ? table[length] : computeChecksum(length);
}

} // namespace

void RecordScanner::startScan(const InputFile& file, std::uint64_t begin, std::uint64_t end, bool isRecordStart)
{
    m_file = &file;
    m_position = m_bufferBegin = m_bufferEnd = begin;
    m_end = end;
    m_errors.clear();
    if (!isRecordStart) {
        seekHeader(end);
    }
    m_firstOffset = m_position;
}

/// Returns `byteCount` bytes at the current position. They must be within the file.
[[gnu::always_inline]] inline const char* RecordScanner::fetchBytes(std::uint64_t byteCount)
{
    if (m_position + byteCount > m_bufferEnd) {
        m_bufferBegin = m_position;
        m_bufferEnd = std::min(m_file->size(), std::max(m_position + byteCount, m_end) + readAheadBytes);
        m_buffer.resize(std::max<std::size_t>(m_buffer.size(), m_bufferEnd - m_bufferBegin));
        m_file->readBytes(m_bufferBegin, m_buffer.data(), m_bufferEnd - m_bufferBegin);
    }
    return m_buffer.data() + (m_position - m_bufferBegin);
}

[[gnu::always_inline]] inline std::optional<std::uint64_t> RecordScanner::readRecordLength()
{
    const char* header = fetchBytes(recordHeaderSize);
    const auto length = proto::loadUnaligned<std::uint64_t>(header);
    if (length >= maxRecordBytes ||
        getLengthChecksum(length) != proto::loadUnaligned<std::uint32_t>(header + lengthSize)) {
        return std::nullopt;
    }
    return length;
}

void RecordScanner::seekHeader(std::uint64_t limit)
{
    while (m_position < limit && (m_position + recordHeaderSize > m_file->size() || !readRecordLength())) {
        ++m_position;
    }
}

std::optional<std::string_view> RecordScanner::readNextRecord()
{
    while (m_position < m_end) {
        const std::uint64_t begin = m_position;
        const std::uint64_t remainingBytes = m_file->size() - begin;
        const std::optional<std::uint64_t> length = remainingBytes >= recordHeaderSize ? readRecordLength() : 0;
        const bool isComplete = length && recordHeaderSize + *length + checksumSize <= remainingBytes;
        if (isComplete) {
            const char* data = fetchBytes(recordHeaderSize + *length + checksumSize) + recordHeaderSize;
            if (computeMaskedChecksum(data, *length) == proto::loadUnaligned<std::uint32_t>(data + *length)) {
                m_position += recordHeaderSize + *length + checksumSize;
                return std::string_view(data, *length);
            }
        }
        // Do not skip by the record length: a writer may have crashed mid-record, and another appended after it.
        ++m_position;
        seekHeader(m_file->size());
        m_errors.push_back({.offset = begin, .isTruncated = length && !isComplete && m_position == m_file->size()});
    }
    return std::nullopt;
}

} // namespace rundiff::tfrecord
