// Encodes TensorBoard event files independently of the reader under test.
#pragma once

#include <crc32c/crc32c.h>

#include <cstdint>
#include <string>

namespace rundiff::test::events {

template <typename T>
std::string toBytes(T value)
{
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

inline std::string encodeVarint(std::uint64_t number)
{
    std::string bytes;
    for (; number > 127; number >>= 7) {
        bytes += static_cast<char>(number % 128 + 128);
    }
    return bytes + static_cast<char>(number);
}

inline std::string encodeVarintField(int field, std::uint64_t number)
{
    return encodeVarint(field * 8) + encodeVarint(number);
}

inline std::string encodeBytesField(int field, const std::string& content)
{
    return encodeVarint(field * 8 + 2) + encodeVarint(content.size()) + content;
}

inline std::string encodeRecord(const std::string& data)
{
    const auto encodeChecksum = [](const std::string& bytes) {
        const std::uint32_t checksum = crc32c::Crc32c(bytes);
        return toBytes<std::uint32_t>((checksum >> 15 | checksum << 17) + 0xa282ead8U);
    };
    const std::string length = toBytes<std::uint64_t>(data.size());
    return length + encodeChecksum(length) + data + encodeChecksum(data);
}

/// A record whose summary has one value, made of the tag and `content`.
inline std::string encodeSummaryEvent(std::int64_t step, const std::string& tag, const std::string& content)
{
    const double wallTime = 1.7e9 + 0.01 * static_cast<double>(step);
    return encodeRecord('\x09' + toBytes(wallTime) + encodeVarintField(2, step) +
                        encodeBytesField(5, encodeBytesField(1, encodeBytesField(1, tag) + content)));
}

inline std::string encodeScalar(std::int64_t step, const std::string& tag, float value)
{
    return encodeSummaryEvent(step, tag, '\x15' + toBytes(value));
}

inline std::string encodeHeader()
{
    return encodeRecord('\x09' + toBytes(1.7e9) + encodeBytesField(3, "brain.Event:2"));
}

/// What `SummaryWriter(purge_step=step)` writes: a session log with the status START.
inline std::string encodePurge(std::int64_t step)
{
    return encodeRecord('\x09' + toBytes(1.7e9) + encodeVarintField(2, step) +
                        encodeBytesField(7, encodeVarintField(1, 1)));
}

/// `loss` at the steps from `begin` up to `end`, with the value `base` + step.
inline std::string encodeLosses(int begin, int end, float base = 0)
{
    std::string bytes;
    for (int step = begin; step < end; ++step) {
        bytes += encodeScalar(step, "loss", base + static_cast<float>(step));
    }
    return bytes;
}

} // namespace rundiff::test::events
