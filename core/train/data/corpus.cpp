#include "core/train/data/corpus.h"

#include "core/base/error.h"

#include <fstream>
#include <random>
#include <set>

namespace rundiff::train {

std::string readCorpus(const std::filesystem::path& directory)
{
    std::set<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(directory)) {
        if (entry.is_regular_file() && entry.path().extension() == ".txt") {
            files.insert(entry.path());
        }
    }
    if (files.empty()) {
        throw Error(
            defineMessage("data.no_text_files", "The data directory %1 contains no .txt files.").arg(directory));
    }
    std::string text;
    for (const std::filesystem::path& file : files) {
        std::ifstream stream(file, std::ios::binary);
        if (!stream) {
            throw Error(defineMessage("data.read_failed", "Cannot read %1: %2").arg(file, describeErrno()));
        }
        text.append(std::istreambuf_iterator<char>(stream), {});
    }
    return text;
}

std::string generateAdditionText(std::size_t length)
{
    std::mt19937 generator; // NOLINT(bugprone-random-generator-seed): every run has to see the same text.
    std::string text;
    while (text.size() < length) {
        const auto a = generator() % 50;
        const auto b = generator() % 50;
        text += std::to_string(a) + '+' + std::to_string(b) + '=' + std::to_string(a + b) + '\n';
    }
    text.resize(length);
    return text;
}

} // namespace rundiff::train
