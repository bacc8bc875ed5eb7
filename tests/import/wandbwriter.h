// Encodes .wandb files according to LevelDB's log format specification.
#pragma once

#include "tests/import/eventwriter.h"

#include <zlib.h>

namespace rundiff::test::wandb {

inline std::string encodeFile(const std::vector<std::string>& records)
{
    constexpr std::size_t blockSize = 32768;
    constexpr std::size_t headerSize = 7;
    std::string file(":W&B\xe1\xbe\0", headerSize);
    for (std::string_view remainingBytes : records) {
        for (bool isFirst = true; isFirst || !remainingBytes.empty(); isFirst = false) {
            if (const std::size_t remainingBlockBytes = blockSize - file.size() % blockSize;
                remainingBlockBytes < headerSize) {
                file.append(remainingBlockBytes, '\0');
            }
            const std::string_view fragment =
                remainingBytes.substr(0, blockSize - file.size() % blockSize - headerSize);
            remainingBytes.remove_prefix(fragment.size());
            const std::string checksummedBytes =
                static_cast<char>(isFirst ? 2 - remainingBytes.empty() : 3 + remainingBytes.empty()) +
                std::string(fragment);
            const auto checksum = static_cast<std::uint32_t>(
                ::crc32_z(0, reinterpret_cast<const Bytef*>(checksummedBytes.data()), checksummedBytes.size()));
            file += events::toBytes(checksum) + events::toBytes(static_cast<std::uint16_t>(fragment.size())) +
                    checksummedBytes;
        }
    }
    return file;
}

/// `items` are pairs of a key and a JSON value.
inline std::string encodeHistory(const std::vector<std::pair<std::string, std::string>>& items)
{
    std::string message;
    for (const auto& [key, json] : items) {
        message += events::encodeBytesField(1, events::encodeBytesField(1, key) + events::encodeBytesField(16, json));
    }
    return events::encodeBytesField(2, message);
}

/// `define_metric(pattern, step_metric=stepMetric)`.
inline std::string encodeMetricDefinition(const std::string& pattern, const std::string& stepMetric)
{
    return events::encodeBytesField(12, events::encodeBytesField(pattern.ends_with('*') ? 2 : 1, pattern) +
                                            events::encodeBytesField(4, stepMetric));
}

} // namespace rundiff::test::wandb
