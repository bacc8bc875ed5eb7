// Labeled 8-bit grayscale images, read from MNIST-format files or generated.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace rundiff::train {

struct Images {
    std::int64_t rowCount = 0;
    std::int64_t columnCount = 0;
    std::string pixels;
    /// One byte per image.
    std::string labels;
};

struct ImageSet {
    Images training;
    Images validation;
};

/// Reads the four MNIST files in `directory`, each optionally gzipped. Throws Error with the file and the cause.
ImageSet readMnist(const std::filesystem::path& directory);

/// Seven-segment digits, identical on every platform. Random segment flips keep the accuracy below 100%.
ImageSet generateDigits(int trainingCount, int validationCount);

} // namespace rundiff::train
