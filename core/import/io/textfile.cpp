#include "core/import/io/textfile.h"

#include "core/base/hugepages.h"
#include "core/import/io/archives.h"
#include "core/import/io/textdecoder.h"
#include "core/import/warnings.h"

#include <fstream>

namespace rundiff {

namespace fs = std::filesystem;

std::string readFileBytes(const fs::path& file, std::uint64_t maxByteCount, std::uint64_t offset)
{
    std::ifstream stream(file, std::ios::binary);
    std::string bytes(maxByteCount, '\0');
    if (!stream || stream.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes)).bad()) {
        throw Error(makeReadFailedMessage(file, describeErrno()));
    }
    bytes.resize(stream.gcount());
    return bytes;
}

void checkFileSize(const fs::path& file, std::uint64_t size, std::uint64_t maxMegabytes)
{
    if (size > maxMegabytes * limits::megabyte) {
        throw Error(defineMessage("import.file_too_large", "%1 exceeds the size limit of %2 MB for its format.")
                        .arg(file, maxMegabytes));
    }
}

std::string readTextFile(const fs::path& file, std::uint64_t maxMegabytes, std::size_t paddingBytes)
{
    const InputFile input(file);
    checkFileSize(file, input.size(), maxMegabytes);
    std::string text;
    reserveInHugePages(text, input.size() + paddingBytes);
    for (TextDecoder decoder; decoder.getPosition() < input.size();) {
        decoder.decodeChunk(input, 0, text);
    }
    return text;
}

std::string readFileHead(const fs::path& file, std::uint64_t maxByteCount)
{
    return decodeText(isCompressed(file) ? decompressHead(file, maxByteCount) : readFileBytes(file, maxByteCount));
}

bool isBinaryData(std::string_view head)
{
    constexpr std::size_t sampleBytes = 1024;
    constexpr std::ptrdiff_t minNulCount = 8;
    return std::ranges::count(head.substr(0, sampleBytes), '\0') >= minNulCount;
}

bool isJsonLinesData(std::string_view head)
{
    head = trimWhitespace(head);
    const std::size_t end = std::min(head.find_first_of("\r\n"), head.size());
    return head.starts_with("{\"") && trimWhitespace(head.substr(0, end)).ends_with('}') &&
           trimWhitespace(head.substr(end)).starts_with('{');
}

} // namespace rundiff
