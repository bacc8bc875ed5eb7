// Text to train on, read from files or generated.
#pragma once

#include <filesystem>
#include <string>

namespace rundiff::train {

/// Concatenates the .txt files in `directory` in name order. Throws Error with the file and the cause.
std::string readCorpus(const std::filesystem::path& directory);

/// Lines such as "17+25=42", identical on every platform.
std::string generateAdditionText(std::size_t length);

} // namespace rundiff::train
