#include "core/import/formats/wandb/wandbrecords.h"

#include "core/base/error.h"
#include "core/import/io/inputfile.h"
#include "core/import/io/protowire.h"

#include <zlib.h>

namespace rundiff {
namespace {

constexpr std::uint64_t wandbBlockSize = 1 << 15;
/// The size of the file header, and of a fragment header (checksum, length and type).
constexpr std::size_t wandbHeaderSize = 7;
constexpr std::size_t fragmentLengthOffset = 4;
constexpr std::size_t fragmentTypeOffset = 6;
enum FragmentType : char { FullFragment = 1, FirstFragment, MiddleFragment, LastFragment };

} // namespace

/// `bytes` extends from the current position to the end of the block or file. Returns false for an incomplete fragment.
bool WandbRecordReader::consumeFragment(std::string_view bytes,
                                        const std::function<void(std::string_view)>& handleRecord)
{
    const std::uint64_t remainingBlockBytes = wandbBlockSize - m_position % wandbBlockSize;
    if (remainingBlockBytes < wandbHeaderSize) {
        m_position += remainingBlockBytes;
        return true;
    }
    const std::size_t size =
        wandbHeaderSize +
        (bytes.size() < wandbHeaderSize ? 0 : proto::loadUnaligned<std::uint16_t>(&bytes[fragmentLengthOffset]));
    if (size > bytes.size() && size <= remainingBlockBytes) {
        return false;
    }
    if (size > remainingBlockBytes ||
        proto::loadUnaligned<std::uint32_t>(&bytes.front()) !=
            ::crc32_z(0, reinterpret_cast<const Bytef*>(&bytes[fragmentTypeOffset]), size - fragmentTypeOffset)) {
        // Only a block boundary is guaranteed to start a fragment.
        errors.addCorruption(m_position);
        m_position += remainingBlockBytes;
        m_recordOffset.reset();
        return true;
    }
    const std::string_view fragment = bytes.substr(wandbHeaderSize, size - wandbHeaderSize);
    const char type = bytes[fragmentTypeOffset];
    if (type == FullFragment) {
        m_recordOffset.reset();
        handleRecord(fragment);
    } else if (type == FirstFragment) {
        m_record = fragment;
        m_recordOffset = m_position;
    } else if (m_recordOffset) {
        if (m_record.append(fragment).size() > limits::maxLineMegabytes * limits::megabyte) {
            throw Error(defineMessage("import.wandb_record_too_large",
                                      "%1: the record at byte %3 exceeds the size limit of %2 MB.")
                            .arg(m_file, limits::maxLineMegabytes, *m_recordOffset));
        }
        if (type == LastFragment) {
            m_recordOffset.reset();
            handleRecord(m_record);
        }
    }
    m_position += size;
    return true;
}

void WandbRecordReader::readRecords(const ReadContext& context,
                                    const std::function<void(std::string_view)>& handleRecord, std::uint64_t end)
{
    const InputFile file(m_file);
    end = std::min(end, file.size());
    std::string block;
    for (bool isComplete = true;
         isComplete && m_position < end && end >= wandbHeaderSize && !context.stopToken.stop_requested();) {
        const std::uint64_t begin = m_position;
        block.resize(std::min(end - begin, wandbBlockSize - begin % wandbBlockSize));
        file.readBytes(begin, block.data(), block.size());
        if (begin == 0 && !block.starts_with(":W&B")) {
            throw Error(defineMessage("import.invalid_wandb_file", "%1 is not a W&B run file.").arg(m_file));
        }
        m_position = std::max<std::uint64_t>(m_position, wandbHeaderSize);
        while (isComplete && m_position < begin + block.size()) {
            isComplete = consumeFragment(std::string_view(block).substr(m_position - begin), handleRecord);
        }
        context.reportProgress(block.size());
    }
    if (!context.reader && (m_position < end || m_recordOffset)) {
        errors.setTruncation(m_recordOffset.value_or(m_position));
    }
}

} // namespace rundiff
