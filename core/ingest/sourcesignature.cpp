#include "core/ingest/sourcesignature.h"

#include "core/base/version.h"
#include "core/import/formats/textlog/linepatterns.h"
#include "core/import/io/textfile.h"
#include "core/store/workspace.h"

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// Increment it when an importer change yields different runs, names, steps or values for the same files.
constexpr int readerRevision = 2;

} // namespace

std::string computeFilesSignature(const RunSource& source)
{
    return Workspace::deriveId(source.getSignature());
}

std::string computeReaderSignature(const RunSource& source)
{
    const bool hasTextLog = std::ranges::find(source.logs, &formats::textLog, &LogFile::format) != source.logs.end();
    return Workspace::deriveId(getVersion() + ('-' + std::to_string(readerRevision)) +
                               (hasTextLog ? getFileSignature(getUserPatternsFile()) : ""));
}

bool isFromOtherReader(const RunInfo& storedInfo, const RunSource& source)
{
    const std::size_t start = storedInfo.id.size();
    return storedInfo.sourceSignature.size() > start &&
           !storedInfo.sourceSignature.substr(start).starts_with(computeReaderSignature(source));
}

std::string computeTailSignature(const RunSource& source, std::optional<std::uint64_t> size)
{
    constexpr std::uint64_t maxTailBytes = 4096;
    std::error_code errorCode;
    const std::uint64_t currentSize = source.logs.size() == 1 ? fs::file_size(source.logs.front().path, errorCode) : 0;
    const std::uint64_t end = size.value_or(currentSize);
    if (errorCode || end == 0 || end > currentSize) {
        return "";
    }
    const std::string tail =
        readFileBytes(source.logs.front().path, std::min(end, maxTailBytes), end - std::min(end, maxTailBytes));
    return '@' + std::to_string(end) + ':' + Workspace::deriveId(tail);
}

bool wasOnlyAppended(const RunSource& source, const std::string& signature)
{
    const std::size_t tailIndex = signature.find('@');
    return tailIndex != std::string::npos &&
           signature.substr(tailIndex) ==
               computeTailSignature(source, std::strtoull(signature.c_str() + tailIndex + 1, nullptr, 10));
}

} // namespace rundiff
