#include "core/journal/reader.h"

#include "core/base/error.h"
#include "core/run/untraced.h"

#include <array>
#include <cstring>
#include <fstream>

namespace rundiff::journal {
namespace {

/// Reads a record's fields in order. Fields past its end are zero or empty.
class FieldReader {
public:
    explicit FieldReader(std::string_view bytes) : m_remainingBytes(bytes) {}

    template <typename T>
    T readField()
    {
        T field{};
        const std::string_view bytes = readBytes(sizeof field);
        std::memcpy(&field, bytes.data(), bytes.size());
        return field;
    }

    std::string_view readString() { return readBytes(readField<std::uint32_t>()); }

    template <typename Item>
    void appendItems(std::vector<Item>& items)
    {
        const std::string_view bytes = readString();
        const std::size_t count = bytes.size() / sizeof(Item);
        items.resize(items.size() + count);
        bytes.copy(reinterpret_cast<char*>(items.data() + items.size() - count), count * sizeof(Item));
    }

    Value readValue()
    {
        switch (readField<std::uint8_t>()) {
        case 1:
            return readField<std::uint8_t>() != 0;
        case 2:
            return readField<std::int64_t>();
        case 3:
            return readField<double>();
        case 4:
            return std::string(readString());
        default:
            return {};
        }
    }

    /// Consumes all remaining bytes.
    Message readMessage(int depth = 0)
    {
        Message message{std::string(readString())};
        if (depth < maxMessageDepth) {
            message.id = readString();
            while (!m_remainingBytes.empty()) {
                message.arguments.push_back(FieldReader(readString()).readMessage(depth + 1));
            }
        }
        return message;
    }

private:
    std::string_view readBytes(std::size_t count)
    {
        const std::string_view bytes = m_remainingBytes.substr(0, count);
        m_remainingBytes.remove_prefix(bytes.size());
        return bytes;
    }

    std::string_view m_remainingBytes;
};

/// Returns the body of the record at the start of `bytes`; empty if the record is incomplete or corrupt.
std::string_view readRecordBody(std::string_view bytes, std::size_t maxBodySize)
{
    FieldReader fields(bytes);
    const auto length = fields.readField<std::uint32_t>();
    if (length > maxBodySize || recordHeaderSize + length > bytes.size()) {
        return {};
    }
    const std::string_view body = bytes.substr(recordHeaderSize, length);
    return computeChecksum(body) == fields.readField<std::uint32_t>() ? body : std::string_view();
}

} // namespace

bool Reader::readNewRecords()
{
    std::error_code sizeError;
    const std::uintmax_t size = std::filesystem::file_size(m_file, sizeError);
    if (sizeError || size <= m_size) {
        return false;
    }
    std::string bytes(size - m_offset, '\0');
    std::ifstream stream(m_file, std::ios::binary);
    if (!stream.seekg(static_cast<std::streamoff>(m_offset)).read(bytes.data(), std::ssize(bytes))) {
        throw Error(defineMessage("journal.read_failed", "Cannot read %1: %2").arg(m_file, describeErrno()));
    }
    m_size = size;
    std::string_view unreadBytes = bytes;
    if (m_offset == 0) {
        if (unreadBytes.size() < magic.size()) {
            return false;
        }
        if (!unreadBytes.starts_with(magic)) {
            throw Error(defineMessage("journal.unsupported_format",
                                      "%1 is not a journal, or its format version is not supported.")
                            .arg(m_file));
        }
        m_offset = magic.size();
        unreadBytes.remove_prefix(magic.size());
    }
    const std::size_t consumedSize = readRecords(unreadBytes);
    m_offset += consumedSize;
    return consumedSize > 0;
}

std::optional<std::uint64_t> Reader::getIncompleteRecordOffset() const
{
    return m_offset < m_size ? std::optional(m_offset) : std::nullopt;
}

std::size_t Reader::readRecords(std::string_view bytes)
{
    std::size_t consumedSize = 0;
    for (std::size_t offset = 0; offset < bytes.size();) {
        const std::string_view body =
            readRecordBody(bytes.substr(offset), offset == consumedSize ? bytes.size() : maxRecordSize);
        if (body.empty()) {
            ++offset;
            continue;
        }
        if (offset != consumedSize && !m_corruptionOffset) {
            m_corruptionOffset = m_offset + consumedSize;
        }
        applyRecord(body);
        consumedSize = offset += recordHeaderSize + body.size();
    }
    return consumedSize;
}

void Reader::applyRecord(std::string_view body)
{
    FieldReader fields(body);
    RunInfo& info = m_contents.info;
    switch (fields.readField<RecordKind>()) {
    case RecordKind::Property: {
        const std::array sections{&info.settings, &info.packages, &info.hardware, &info.suggestedSettings};
        if (const auto section = fields.readField<std::uint8_t>(); section < sections.size()) {
            Value& value = (*sections[section])[std::string(fields.readString())];
            value = fields.readValue();
        }
        break;
    }
    case RecordKind::Scalar: {
        Points& points = m_contents.scalars[std::string(fields.readString())];
        const auto step = fields.readField<std::int64_t>();
        const auto wallTime = fields.readField<double>();
        points.append(step, wallTime, fields.readField<double>());
        break;
    }
    case RecordKind::Progress:
        m_contents.completedStepCount = fields.readField<std::int64_t>();
        break;
    case RecordKind::End:
        info.status = std::min(static_cast<RunStatus>(fields.readField<std::uint8_t>()), RunStatus::Failed);
        info.failure = fields.readMessage();
        break;
    case RecordKind::Recipe:
        info.recipe = fields.readString();
        break;
    case RecordKind::Process: {
        ProcessIdentity& process = m_contents.process = {.rendezvous = std::string(fields.readString())};
        fields.appendItems(process.sortKey);
        process.startTime = fields.readField<double>();
        process.id = fields.readField<std::int64_t>();
        process.parentId = fields.readField<std::int64_t>();
        process.restartCount = fields.readField<std::int64_t>();
        break;
    }
    case RecordKind::Message:
        if (const auto messageKind = fields.readField<MessageKind>(); messageKind == MessageKind::LockstepFollower) {
            m_contents.trace.isLockstepFollower = true;
        } else {
            Message message = fields.readMessage();
            info.warnings.push_back(message.id.empty() ? migrateStoredMessage(std::move(message.text))
                                                       : std::move(message));
            if (messageKind == MessageKind::Untraced) {
                m_contents.trace.omissions.push_back(info.warnings.back());
            }
        }
        break;
    default:
        if (!m_corruptionOffset) {
            applyTraceRecord(body);
        }
    }
}

void Reader::applyTraceRecord(std::string_view body)
{
    FieldReader fields(body);
    Trace& trace = m_contents.trace;
    const auto kind = fields.readField<RecordKind>();
    if (kind == RecordKind::Site && fields.readField<std::uint32_t>() == trace.sites.size()) {
        trace.sites.push_back({{fields.readField<Phase>(), fields.readField<TensorRole>(),
                                std::string(fields.readString()), std::string(fields.readString())},
                               std::string(fields.readString()),
                               std::string(fields.readString()),
                               fields.readField<std::uint8_t>() != 0});
    } else if (kind == RecordKind::Text) {
        const std::string_view text = fields.readString();
        trace.texts.try_emplace(computeTextKey(text), text);
    } else if (kind == RecordKind::ShardSummary) {
        ShardSummary summary{fields.readField<std::int64_t>(),
                             fields.readField<Phase>(),
                             {fields.readField<std::uint32_t>(), fields.readField<std::uint16_t>()},
                             fields.readField<FingerprintSummary>()};
        fields.appendItems(summary.hashTerms);
        if (summary.step == std::ssize(trace.steps) && summary.phase >= Phase::Data && summary.phase <= Phase::Eval) {
            m_contents.shardSummaries.push_back(std::move(summary));
        }
    } else if (kind == RecordKind::RankCount) {
        trace.rankCount = std::max(fields.readField<std::int32_t>(), 1);
    } else if (kind == RecordKind::TensorRecords) {
        fields.appendItems(trace.tensorRecords);
    } else if (kind == RecordKind::ScalarRecords) {
        fields.appendItems(trace.scalarRecords);
    } else if (kind == RecordKind::Step && fields.readField<std::int64_t>() == std::ssize(trace.steps)) {
        trace.steps.push_back(fields.readField<StepSummary>());
    }
}

} // namespace rundiff::journal
