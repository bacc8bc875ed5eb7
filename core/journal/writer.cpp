#include "core/journal/writer.h"

#include "core/base/error.h"
#include "core/run/secrets.h"

#include <array>
#include <cstdio>
#include <cstring>

namespace rundiff::journal {
namespace {

template <typename T>
void appendField(std::string& bytes, const T& field)
{
    if constexpr (std::is_same_v<T, Value>) {
        appendField(bytes, static_cast<std::uint8_t>(field.index()));
        std::visit([&](const auto& alternative) { appendField(bytes, alternative); }, field);
    } else if constexpr (std::is_same_v<T, Message>) {
        appendField(bytes, field.text);
        appendField(bytes, field.id);
        for (const Message& argument : field.arguments) {
            std::string argumentBytes;
            appendField(argumentBytes, argument);
            appendField(bytes, argumentBytes);
        }
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
        appendField(bytes, static_cast<std::uint32_t>(field.size()));
        bytes.append(field);
    } else if constexpr (!std::is_empty_v<T>) {
        bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
    }
}

} // namespace

void Writer::open(std::filesystem::path file)
{
    if (!tryOpen(std::move(file))) {
        throw Error(defineMessage("journal.file_exists", "%1 belongs to an earlier run. Choose another directory.")
                        .arg(m_file));
    }
}

bool Writer::tryOpen(std::filesystem::path file)
{
    m_file = std::move(file);
    // Exclusive creation, since two processes may claim the same rank.
    std::FILE* createdFile = std::fopen(m_file.c_str(), "wx");
    if (!createdFile && errno == EEXIST) {
        return false;
    }
    if (createdFile && std::fclose(createdFile) == 0) {
        m_stream.open(m_file, std::ios::binary);
    }
    flush();
    return true;
}

template <typename... Fields>
void Writer::appendRecord(RecordKind kind, const Fields&... fields)
{
    const std::size_t start = m_buffer.size();
    m_buffer.append(recordHeaderSize, '\0');
    appendField(m_buffer, kind);
    (appendField(m_buffer, fields), ...);
    const std::string_view body = std::string_view(m_buffer).substr(start + recordHeaderSize);
    const std::array header{static_cast<std::uint32_t>(body.size()), computeChecksum(body)};
    std::memcpy(&m_buffer[start], header.data(), recordHeaderSize);
}

template <typename Item>
void Writer::appendItemRecords(RecordKind kind, std::span<const Item> items)
{
    constexpr std::size_t maxItemCount = maxRecordSize / sizeof(Item) - 1;
    for (std::size_t firstIndex = 0; firstIndex < items.size(); firstIndex += maxItemCount) {
        const std::span<const Item> chunk =
            items.subspan(firstIndex, std::min(maxItemCount, items.size() - firstIndex));
        appendRecord(kind, std::string_view(reinterpret_cast<const char*>(chunk.data()), chunk.size_bytes()));
    }
}

void Writer::writeProcess(const ProcessIdentity& identity)
{
    const std::string_view sortKey(reinterpret_cast<const char*>(identity.sortKey.data()),
                                   std::span(identity.sortKey).size_bytes());
    appendRecord(RecordKind::Process, identity.rendezvous, sortKey, identity.startTime, identity.id, identity.parentId,
                 identity.restartCount);
}

void Writer::writeRecipe(std::string_view name)
{
    appendRecord(RecordKind::Recipe, name);
}

void Writer::writeProperties(Section section, const Properties& properties)
{
    const SecretMasker secrets = SecretMasker::fromEnvironment();
    for (const auto& [key, value] :
         section == Section::Packages ? secrets.maskVersions(properties) : secrets.maskProperties(properties)) {
        appendRecord(RecordKind::Property, section, key, value);
    }
}

void Writer::writeScalar(std::string_view metric, std::int64_t step, double wallTime, double value)
{
    appendRecord(RecordKind::Scalar, metric, step, wallTime, value);
}

void Writer::writeRankCount(std::int32_t rankCount)
{
    appendRecord(RecordKind::RankCount, rankCount);
}

void Writer::writeSite(std::uint32_t siteIndex, const SiteInfo& info)
{
    const TraceSite& site = info.site;
    appendRecord(RecordKind::Site, siteIndex, site.phase, site.role, site.module, site.slot, info.className,
                 info.caller, info.hasCaller);
}

double Writer::writeText(std::string_view text)
{
    const std::string maskedText = SecretMasker::fromEnvironment().maskText(text);
    appendRecord(RecordKind::Text, maskedText);
    return computeTextKey(maskedText);
}

void Writer::writeShardSummaries(std::int64_t stepIndex, std::span<const ShardSummary> summaries)
{
    for (const ShardSummary& summary : summaries) {
        const std::string_view hashTerms(reinterpret_cast<const char*>(summary.hashTerms.data()),
                                         std::span(summary.hashTerms).size_bytes());
        appendRecord(RecordKind::ShardSummary, stepIndex, summary.phase, summary.group.key, summary.group.rankCount,
                     summary.sums, hashTerms);
    }
}

void Writer::writeStep(std::int64_t stepIndex, const StepSummary& step, std::span<const TensorRecord> tensorRecords,
                       std::span<const ScalarRecord> scalarRecords)
{
    appendItemRecords(RecordKind::TensorRecords, tensorRecords);
    appendItemRecords(RecordKind::ScalarRecords, scalarRecords);
    appendRecord(RecordKind::Step, stepIndex, step);
}

void Writer::writeMessage(MessageKind kind, const Message& message)
{
    appendRecord(RecordKind::Message, kind, SecretMasker::fromEnvironment().maskMessage(message));
}

void Writer::writeProgress(std::int64_t completedStepCount)
{
    appendRecord(RecordKind::Progress, completedStepCount);
    flush();
}

void Writer::writeEnd(RunStatus status, const Message& failure)
{
    appendRecord(RecordKind::End, static_cast<std::uint8_t>(status),
                 SecretMasker::fromEnvironment().maskMessage(failure));
    flush();
}

void Writer::flush()
{
    if (!(m_stream << m_buffer << std::flush)) {
        throw Error(defineMessage("journal.write_failed", "Cannot write %1: %2").arg(m_file, describeErrno()));
    }
    m_buffer.clear();
}

} // namespace rundiff::journal
