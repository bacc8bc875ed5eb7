// Reads byte ranges of a file that another process may be writing.
#pragma once

#include <cstdint>
#include <filesystem>

namespace rundiff {

/// Thread-safe positional reads. With mmap, truncation of the file by its writer would raise SIGBUS.
class InputFile {
public:
    /// Throws Error, as does readBytes().
    explicit InputFile(std::filesystem::path path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    /// The size when the file was opened.
    std::uint64_t size() const { return m_size; }
    void readBytes(std::uint64_t offset, char* bytes, std::size_t byteCount) const;

private:
    [[noreturn]] void throwReadError() const;

    std::filesystem::path m_path;
    int m_descriptor;
    std::uint64_t m_size = 0;
};

} // namespace rundiff
