#include "core/train/data/images.h"

#include <algorithm>
#include <array>
#include <random>

namespace rundiff::train {
namespace {

constexpr int digitImageSize = 28;
constexpr int strokeWidth = 2;

/// End points on a grid that is one segment wide and two high.
struct Segment {
    int left, top, right, bottom;
};

constexpr std::array<Segment, 7> digitSegments{
    {{0, 0, 1, 0}, {1, 0, 1, 1}, {1, 1, 1, 2}, {0, 2, 1, 2}, {0, 1, 0, 2}, {0, 0, 0, 1}, {0, 1, 1, 1}}};
constexpr std::array<unsigned, 10> segmentMasks{0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f};

/// Avoids std::uniform_int_distribution, whose output differs between standard libraries.
int sampleInteger(std::mt19937& generator, int minValue, int maxValue)
{
    return minValue + static_cast<int>(generator() % (maxValue - minValue + 1));
}

void renderDigit(char* image, int digit, std::mt19937& generator)
{
    constexpr int inverseFlipProbability = 60;
    const int width = sampleInteger(generator, 7, 11);
    const int height = sampleInteger(generator, 7, 9);
    const int left = sampleInteger(generator, 6, 10);
    const int top = sampleInteger(generator, 2, 6);
    const int slant = sampleInteger(generator, -2, 2);
    for (std::size_t i = 0; i < digitSegments.size(); ++i) {
        const bool isActive = (segmentMasks[digit] >> i & 1) != 0;
        if (isActive == (sampleInteger(generator, 1, inverseFlipProbability) == 1)) {
            continue;
        }
        const Segment& segment = digitSegments[i];
        const auto brightness = static_cast<char>(sampleInteger(generator, 140, 255));
        for (int y = segment.top * height; y < segment.bottom * height + strokeWidth; ++y) {
            char* row = image + (top + y) * digitImageSize + left + slant * (height - y) / height;
            std::fill(row + segment.left * width, row + segment.right * width + strokeWidth, brightness);
        }
    }
}

Images generateImages(int count, std::mt19937& generator)
{
    Images images{.rowCount = digitImageSize,
                  .columnCount = digitImageSize,
                  .pixels = std::string(std::size_t{digitImageSize} * digitImageSize * count, '\0')};
    for (int i = 0; i < count; ++i) {
        const int digit = sampleInteger(generator, 0, 9);
        images.labels += static_cast<char>(digit);
        renderDigit(&images.pixels[i * digitImageSize * digitImageSize], digit, generator);
    }
    return images;
}

} // namespace

ImageSet generateDigits(int trainingCount, int validationCount)
{
    std::mt19937 generator; // NOLINT(bugprone-random-generator-seed): every run has to see the same images.
    return {generateImages(trainingCount, generator), generateImages(validationCount, generator)};
}

} // namespace rundiff::train
