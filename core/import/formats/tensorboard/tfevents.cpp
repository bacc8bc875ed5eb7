// Reads TensorBoard event files. Chunks of a file are decoded in parallel and joined in order.
#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/import/columnutils.h"
#include "core/import/formats/table/columnroles.h"
#include "core/import/formats/tensorboard/eventdecoder.h"
#include "core/import/formats/tensorboard/tfrecord.h"
#include "core/import/warnings.h"

#include <QString>

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// Small enough to stay in the CPU cache between reading and decoding.
constexpr std::uint64_t eventChunkBytes = 1 << 19;

struct EventFileChunk {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::uint64_t recordCount = 0;
    tfrecord::RecordScanner scanner;
    EventDecoder decoder;

    void decodeRecords(const InputFile& file, std::uint64_t startOffset, bool isRecordStart)
    {
        decoder.clear();
        scanner.startScan(file, startOffset, end, isRecordStart);
        for (recordCount = 0; const auto event = scanner.readNextRecord(); ++recordCount) {
            decoder.decodeEvent(*event);
        }
    }
};

/// Whether only the last step has two values, and they differ. Ultralytics logs the best checkpoint's validation there.
bool hasOverwrittenLastValue(const Column& column)
{
    constexpr std::size_t minPointCount = 4;
    const auto& steps = column.points.steps;
    const auto& values = column.points.values;
    const std::size_t count = steps.size();
    return count >= minPointCount && column.purges.empty() && steps[count - 1] == steps[count - 2] &&
           std::islessgreater(values[count - 1], values[count - 2]) &&
           std::ranges::adjacent_find(steps, std::greater_equal()) == steps.end() - 2;
}

void warnAboutOverwrittenLastValues(const fs::path& file, ParsedLog& parsedLog)
{
    std::string names;
    for (const auto& [name, column] : parsedLog.columns) {
        if (hasOverwrittenLastValue(column) && isLossOrQualityMetric(name)) {
            appendToList(names, name);
        }
    }
    if (!names.empty()) {
        parsedLog.info.warnings.push_back(
            defineMessage(
                "import.duplicate_last_step",
                "%1 has two values at the last step of %2. The later value was used; it may come from a different "
                "checkpoint. \"rundiff export --raw\" shows both.")
                .arg(file, names));
    }
}

class EventFileReader final : public LogReader {
public:
    explicit EventFileReader(fs::path path) : m_path(std::move(path)) {}

    void readNewData(const ReadContext& context) override
    {
        const InputFile file(m_path);
        const std::uint64_t start = m_position;
        m_size = file.size();
        m_isWaiting = false;
        const std::uint64_t chunkCount = (m_size - std::min(start, m_size) + eventChunkBytes - 1) / eventChunkBytes;
        std::vector<EventFileChunk> chunks(
            std::clamp<std::uint64_t>(chunkCount, 1, 2 * tbb::this_task_arena::max_concurrency()));
        std::uint64_t issuedCount = 0;
        const auto issueChunk = [&](tbb::flow_control& control) -> EventFileChunk* {
            if (issuedCount == chunkCount || context.stopToken.stop_requested()) {
                control.stop();
                return nullptr;
            }
            EventFileChunk& chunk = chunks[issuedCount % chunks.size()];
            chunk.begin = start + eventChunkBytes * issuedCount++;
            chunk.end = std::min(file.size(), chunk.begin + eventChunkBytes);
            return &chunk;
        };
        const auto decodeChunk = [&](EventFileChunk* chunk) {
            chunk->decodeRecords(file, chunk->begin, chunk->begin == start);
            return chunk;
        };
        const auto joinChunk = [&](EventFileChunk* chunk) {
            addChunk(file, *chunk, context.reader != nullptr);
            context.reportProgress(chunk->end - chunk->begin);
        };
        tbb::parallel_pipeline(
            chunks.size(),
            tbb::make_filter<void, EventFileChunk*>(tbb::filter_mode::serial_in_order, issueChunk) &
                tbb::make_filter<EventFileChunk*, EventFileChunk*>(tbb::filter_mode::parallel, decodeChunk) &
                tbb::make_filter<EventFileChunk*, void>(tbb::filter_mode::serial_in_order, joinChunk));
    }

    ParsedLog takeResult(bool keepState) override
    {
        if (m_recordCount == 0 && m_firstError && !m_firstError->isTruncated) {
            throw Error(defineMessage("import.invalid_event_file",
                                      "%1 is not a TensorBoard event file, or is corrupt from byte 0.")
                            .arg(m_path));
        }
        ParsedLog parsedLog = copyOrMove(m_log, keepState);
        std::vector<Message>& warnings = parsedLog.info.warnings;
        if (const std::size_t corruptCount = m_errorCount - m_lastError.isTruncated; corruptCount > 0) {
            warnings.push_back(makeCorruptionWarning(m_path, m_firstError->offset, corruptCount));
        }
        if (m_lastError.isTruncated) {
            warnings.push_back(makeTruncationWarning(m_path, m_lastError.offset));
        }
        std::erase_if(parsedLog.columns, [&](const auto& column) { return m_nonScalarTags.contains(column.first); });
        warnAboutOverwrittenLastValues(m_path, parsedLog);
        return parsedLog;
    }

private:
    void addChunk(const InputFile& file, EventFileChunk& chunk, bool isTailing)
    {
        if (m_isWaiting) {
            return;
        }
        // A chunk finds its first record by scanning, and bytes inside an image or blob may look like a record.
        if (chunk.scanner.getFirstOffset() != m_position) {
            chunk.decodeRecords(file, m_position, true);
        }
        m_position = chunk.scanner.getPosition();
        m_recordCount += chunk.recordCount;
        std::span<const tfrecord::RecordError> errors = chunk.scanner.getErrors();
        if (isTailing && !errors.empty() && errors.back().isTruncated) {
            m_position = errors.back().offset;
            m_isWaiting = true;
            errors = errors.first(errors.size() - 1);
        }
        if (!errors.empty()) {
            m_firstError = m_firstError.value_or(errors.front());
            m_lastError = errors.back();
            m_errorCount += errors.size();
        }
        for (const auto& [key, value] : chunk.decoder.getHyperparameters()) {
            m_log.info.settings[key] = value;
        }
        if (const auto step = chunk.decoder.getPurgeStep()) {
            m_log.purgeStep = std::min(*step, m_log.purgeStep.value_or(*step));
            for (auto& [name, column] : m_log.columns) {
                addPurge(column.purges, {column.points.size(), *step});
            }
        }
        for (const EventDecoder::Tag& tag : chunk.decoder.getTags()) {
            if (tag.isNonScalar) {
                m_nonScalarTags.insert(toValidUtf8(tag.name));
            } else if (!tag.points.empty()) {
                Column& column = m_log.columns[toValidUtf8(tag.name)];
                column.stepAxis = "step";
                for (const Purge& purge : tag.purges) {
                    addPurge(column.purges, {column.points.size() + purge.rowIndex, purge.step});
                }
                appendPoints(column.points, tag.points);
            }
        }
    }

    static std::string toValidUtf8(const std::string& name) { return QString::fromStdString(name).toStdString(); }

    /// Reserves capacity for the entire file by extrapolation, to avoid repeated reallocation.
    void appendPoints(Points& points, const Points& newPoints) const
    {
        constexpr double headroom = 1.1;
        constexpr std::size_t minCountToExtrapolate = 64;
        if (const std::size_t requiredCount = points.size() + newPoints.size();
            requiredCount > points.steps.capacity() && newPoints.size() >= minCountToExtrapolate &&
            m_position < m_size) {
            const double expectedCount = headroom * requiredCount * m_size / m_position;
            reservePoints(points, std::max(2 * points.size(), static_cast<std::size_t>(expectedCount)));
        }
        points.append(newPoints);
    }

    fs::path m_path;
    std::uint64_t m_size = 0;
    /// The record at `m_position` is incomplete, and the file is being tailed.
    bool m_isWaiting = false;
    ParsedLog m_log;
    std::set<std::string> m_nonScalarTags;
    std::uint64_t m_position = 0;
    std::uint64_t m_recordCount = 0;
    std::size_t m_errorCount = 0;
    std::optional<tfrecord::RecordError> m_firstError;
    tfrecord::RecordError m_lastError;
};

bool isEventFile(const fs::path& file)
{
    const std::string name = file.filename();
    // Cloud tools leave marker files and macOS leaves resource forks, both named after the log.
    return name.find("tfevents") != std::string::npos && !name.starts_with("._") && !name.ends_with("-uploaded");
}

} // namespace

const Format formats::tensorBoardEvents{isEventFile, readIncrementally<EventFileReader>};

} // namespace rundiff
