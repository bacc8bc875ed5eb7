#include "core/import/readlog.h"

#include "core/base/error.h"
#include "core/import/io/archives.h"
#include "core/import/io/textfile.h"

#include <atomic>
#include <utility>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

void rejectLfsPointer(const fs::path& file)
{
    constexpr std::string_view pointerPrefix = "version https://git-lfs";
    if (readFileBytes(file, pointerPrefix.size()) == pointerPrefix) {
        throw Error(defineMessage("import.git_lfs_pointer",
                                  "%1 is a Git LFS pointer, not the log itself. Fetch it with \"git lfs pull\".")
                        .arg(file));
    }
}

std::string readBoundaryBytes(const fs::path& file, std::uint64_t size)
{
    const std::uint64_t byteCount = std::min<std::uint64_t>(size, 256);
    return readFileBytes(file, byteCount) + readFileBytes(file, byteCount, size - byteCount);
}

ParsedLog readFromPosition(const LogFile& log, ReadContext context, ReadPosition& position)
{
    // A database is modified in place, which its reader handles.
    if (!log.format->isDatabase && readBoundaryBytes(log.path, position.size) != position.boundaryBytes) {
        position.reader.reset();
    }
    std::error_code error;
    const std::uint64_t size = fs::file_size(log.path, error);
    position.size = error ? 0 : size;
    position.boundaryBytes = readBoundaryBytes(log.path, position.size);
    // A reader that throws is discarded, because its state is undefined.
    std::unique_ptr<LogReader> reader = std::move(position.reader);
    context.reader = &reader;
    ParsedLog parsedLog = log.format->readFile(log.path, context);
    position.reader = std::move(reader);
    return parsedLog;
}

ParsedLog readCompressedLog(const LogFile& log, const ReadContext& context)
{
    const ExtractedArchive extractedFile(log.path, {}, context.stopToken);
    try {
        ParsedLog parsedLog = log.format->readFile(
            extractedFile.getContentPath(), {.stopToken = context.stopToken, .decimalMark = context.decimalMark});
        for (Message& warning : parsedLog.info.warnings) {
            warning = extractedFile.replaceTemporaryPath(warning);
        }
        if (!extractedFile.getWarning().empty()) {
            parsedLog.info.warnings.push_back(extractedFile.getWarning());
        }
        return parsedLog;
    } catch (const Error& error) {
        throw Error(extractedFile.replaceTemporaryPath(error.getMessage()));
    }
}

} // namespace

ParsedLog readLog(const LogFile& log, ReadContext context, ReadPosition* position)
{
    constexpr std::uint64_t maxPointerBytes = 1024;
    if (log.size <= maxPointerBytes) {
        rejectLfsPointer(log.path);
    }
    std::atomic<std::uint64_t> reportedBytes = 0;
    const auto reportProgress = std::move(context.reportProgress);
    context.reportProgress = [&](std::uint64_t byteCount) {
        reportedBytes += byteCount;
        reportProgress(byteCount);
    };
    ParsedLog parsedLog;
    try {
        parsedLog = isCompressed(log.path) ? readCompressedLog(log, context)
                    : position             ? readFromPosition(log, context, *position)
                                           : log.format->readFile(log.path, context);
    } catch (const std::bad_alloc&) {
        throw Error(defineMessage("import.out_of_memory", "There is not enough memory to read %1.").arg(log.path));
    }
    reportProgress(log.size - std::min<std::uint64_t>(log.size, reportedBytes));
    for (auto& [name, column] : std::exchange(parsedLog.columns, {})) {
        if (!column.points.empty()) {
            parsedLog.columns.emplace(log.prefix + name, std::move(column));
        }
    }
    return parsedLog;
}

} // namespace rundiff
