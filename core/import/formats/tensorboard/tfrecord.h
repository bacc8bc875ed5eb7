// TensorFlow's record framing: a length, its checksum, the data, and its checksum.
#pragma once

#include "core/import/io/inputfile.h"

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace rundiff::tfrecord {

struct RecordError {
    std::uint64_t offset = 0;
    /// The file ends inside the record. If false, a checksum does not match.
    bool isTruncated = false;
};

/// Yields the valid records that begin in a byte range of a file. The last record may extend past the range.
class RecordScanner {
public:
    /// Unless `isRecordStart`, scans forward from `begin` to the first valid record header.
    void startScan(const InputFile& file, std::uint64_t begin, std::uint64_t end, bool isRecordStart);

    /// The data stays valid until the next call.
    std::optional<std::string_view> readNextRecord();

    /// Byte offset of the first record.
    std::uint64_t getFirstOffset() const { return m_firstOffset; }
    /// After readNextRecord() returns nullopt: byte offset of the first record after the range.
    std::uint64_t getPosition() const { return m_position; }
    const std::vector<RecordError>& getErrors() const { return m_errors; }

private:
    const char* fetchBytes(std::uint64_t byteCount);
    std::optional<std::uint64_t> readRecordLength();
    void seekHeader(std::uint64_t limit);

    const InputFile* m_file = nullptr;
    std::vector<char> m_buffer;
    std::uint64_t m_bufferBegin = 0;
    std::uint64_t m_bufferEnd = 0;
    std::uint64_t m_firstOffset = 0;
    std::uint64_t m_position = 0;
    std::uint64_t m_end = 0;
    std::vector<RecordError> m_errors;
};

} // namespace rundiff::tfrecord
