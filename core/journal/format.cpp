#include "core/journal/format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <utility>

namespace rundiff::journal {
namespace {

/// Slicing-by-8 tables: row n is for a byte that is followed by n more bytes.
constexpr auto crcTable = [] {
    constexpr std::uint32_t polynomial = 0xedb88320;
    std::array<std::array<std::uint32_t, 256>, 8> table{};
    for (std::uint32_t byte = 0; byte < table[0].size(); ++byte) {
        std::uint32_t remainder = byte;
        for (auto& row : table) {
            for (int bit = 0; bit < 8; ++bit) {
                remainder = (remainder >> 1) ^ (remainder & 1 ? polynomial : 0);
            }
            row[byte] = remainder;
        }
    }
    return table;
}();

} // namespace

std::uint32_t computeChecksum(std::string_view bytes)
{
    std::uint32_t sum = ~0U;
    for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        word ^= std::exchange(sum, 0);
#pragma GCC unroll 8
        for (std::size_t byte = 0; byte < sizeof word; ++byte) {
            sum ^= crcTable[sizeof word - 1 - byte][(word >> 8 * byte) & 0xff];
        }
    }
    for (const unsigned char byte : bytes) {
        sum = crcTable[0][(sum ^ byte) & 0xff] ^ (sum >> 8);
    }
    return ~sum;
}

std::filesystem::path makeFilePath(const std::filesystem::path& directory, int rank, int suffix)
{
    return directory / (std::string(filePrefix) + std::to_string(rank) + (suffix ? '.' + std::to_string(suffix) : "") +
                        std::string(extension));
}

FileName parseFileName(const std::filesystem::path& file)
{
    const std::string stem = file.stem();
    const char* const end = stem.data() + stem.size();
    FileName name;
    const char* next = std::from_chars(stem.data() + std::min(stem.size(), filePrefix.size()), end, name.rank).ptr;
    if (next != end) {
        std::from_chars(next + 1, end, name.suffix);
    }
    return name;
}

} // namespace rundiff::journal
