// Test tensors of every dtype and layout, and the error between two fingerprints of one tensor.
#pragma once

#include "core/fingerprint/tensorview.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>
#include <string>
#include <vector>

namespace rundiff::test {

using Dimensions = std::vector<std::int64_t>;

inline constexpr std::array allTypes{DType::Float32, DType::Float64, DType::Float16,    DType::BFloat16,
                                     DType::Int64,   DType::Int32,   DType::Int16,      DType::Int8,
                                     DType::UInt8,   DType::Bool,    DType::Float8E4M3, DType::Float8E5M2};

inline std::size_t getElementSize(DType type)
{
    return std::array{4, 8, 2, 2, 8, 4, 2, 1, 1, 1, 1, 1}.at(static_cast<std::size_t>(type));
}

struct Layout {
    Dimensions sizes;
    /// Empty for a contiguous tensor.
    Dimensions strides;
    /// The storage offset in elements, which misaligns the data.
    std::int64_t offset = 0;
};

inline std::vector<Layout> getTestLayouts()
{
    std::vector<Layout> testLayouts{{{}},
                                    {{0, 5}},
                                    {{5, 0}},
                                    {{3001}},
                                    {{70, 3, 48}},
                                    {{2, 5, 768}},
                                    {{2, 3, 100, 101}},
                                    {{6, 1024}, {}, 1},
                                    {{6, 1024}, {}, 2},
                                    {{3, 20, 9, 7}, {1260, 1, 140, 20}},
                                    {{2, 3, 150, 150}, {67500, 1, 450, 3}},
                                    {{2, 64, 28, 28}, {50176, 1, 1792, 64}},
                                    {{301, 257}, {1, 301}},
                                    {{6, 9001}, {1, 6}},
                                    {{7, 5, 32}, {32, 224, 1}},
                                    {{2, 4, 33, 16}, {2112, 16, 64, 1}},
                                    {{9, 100}, {300, 1}, 100},
                                    {{70001}, {2}},
                                    {{40, 50}, {0, 1}},
                                    {{40, 50}, {1, 0}},
                                    {{40, 50}, {1, 1}},
                                    {{64, 10}, {0, 0}},
                                    {{4, 1, 6}, {6, 77, 1}},
                                    {{3, 4, 5, 6, 7}, {1, 3, 12, 60, 360}},
                                    {Dimensions(10, 2), {1, 2, 4, 8, 16, 32, 64, 128, 256, 512}}};
    for (const std::int64_t width : {1, 2, 10, 15, 16, 17, 84, 120, 511, 512, 513, 1024, 3456, 4096, 4097, 9000}) {
        testLayouts.push_back({{width < 500 ? 131 : 5, width}});
    }
    return testLayouts;
}

/// Large enough for several tiles of each kind that a GPU copies.
inline std::vector<Layout> getTiledLayouts()
{
    const auto makeChannelsLast = [](std::int64_t channelCount, std::int64_t height, std::int64_t width) {
        return Layout{{2, channelCount, height, width},
                      {channelCount * height * width, 1, channelCount * width, channelCount}};
    };
    return {makeChannelsLast(528, 7, 7),
            makeChannelsLast(272, 14, 14),
            makeChannelsLast(48, 56, 56),
            makeChannelsLast(48, 73, 73),
            makeChannelsLast(16, 112, 112),
            makeChannelsLast(32, 64, 64),
            makeChannelsLast(1024, 1, 2),
            {{2, 304, 197}, {59888, 1, 304}},
            {{2, 32, 4001}, {128032, 1, 32}},
            {{2, 3, 300, 64}, {57600, 64, 192, 1}},
            {{500, 176}, {528, 1}, 176},
            {{3, 70000}, {70016, 1}},
            {{9, 5003}, {5010, 1}, 3},
            {{3, 50257}, {}, 1},
            {{4000, 3}}};
}

struct Tensor {
    DType type;
    Layout layout;
    /// Has no padding, so that a sanitizer detects out-of-bounds reads.
    std::vector<char> bytes;

    /// Random; floats of 32 and 64 bits are normal, times `scale`.
    Tensor(DType elementType, Layout shape, double scale = 1) : type(elementType), layout(std::move(shape))
    {
        if (layout.strides.empty()) {
            layout.strides.assign(layout.sizes.size(), 1);
            for (std::size_t axis = layout.sizes.size(); axis-- > 1;) {
                layout.strides[axis - 1] = layout.strides[axis] * layout.sizes[axis];
            }
        }
        const std::int64_t storageLength = getElementCount() == 0 ? 0 : computeStorageIndex(getElementCount() - 1) + 1;
        bytes.resize(storageLength * getElementSize(type));
        std::mt19937_64 generator(storageLength);
        std::normal_distribution<double> normal(0, scale);
        for (std::int64_t storageIndex = 0; storageIndex < storageLength; ++storageIndex) {
            std::uint64_t bits = generator();
            if (type == DType::Float64) {
                bits = std::bit_cast<std::uint64_t>(normal(generator));
            } else if (type == DType::Float32 || type == DType::BFloat16) {
                bits = std::bit_cast<std::uint32_t>(static_cast<float>(normal(generator))) >>
                       (32 - 8 * getElementSize(type));
            } else if (type == DType::Bool) {
                bits %= 2;
            }
            std::memcpy(&bytes[storageIndex * getElementSize(type)], &bits, getElementSize(type));
        }
    }

    std::int64_t getElementCount() const { return makeView(false).getWidth(); }

    std::int64_t computeStorageIndex(std::int64_t index) const
    {
        std::int64_t storageIndex = layout.offset;
        for (std::size_t axis = layout.sizes.size(); axis-- > 0; index /= layout.sizes[axis]) {
            storageIndex += index % layout.sizes[axis] * layout.strides[axis];
        }
        return storageIndex;
    }

    std::uint64_t getBits(std::int64_t index) const
    {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &bytes[computeStorageIndex(index) * getElementSize(type)], getElementSize(type));
        return bits;
    }

    void setBits(std::int64_t index, std::uint64_t bits)
    {
        std::memcpy(&bytes[computeStorageIndex(index) * getElementSize(type)], &bits, getElementSize(type));
    }

    TensorView makeView(bool isBatched) const
    {
        return {bytes.data() + layout.offset * getElementSize(type), type, layout.sizes, layout.strides, isBatched};
    }

    std::string formatDescription() const
    {
        std::string text = "type " + std::to_string(static_cast<int>(type));
        for (std::size_t axis = 0; axis < layout.sizes.size(); ++axis) {
            text += " " + std::to_string(layout.sizes[axis]) + ":" + std::to_string(layout.strides[axis]);
        }
        return text;
    }
};

/// Floats of extreme and mixed magnitudes, some with non-finite values.
inline std::vector<Tensor> makeExtremeTensors()
{
    std::vector<Tensor> tensors;
    for (const Layout& layout : {Layout{{7, 5000}}, Layout{{300, 10}}, Layout{{3000}}, Layout{{90, 70}, {1, 90}}}) {
        for (const double scale : {1e-36, 1e-25, 1e-19, 1e-14, 1e-10, 1e10, 1e18, 1e20, 1e33}) {
            for (const DType type : {DType::Float32, DType::Float64, DType::BFloat16}) {
                tensors.emplace_back(type, layout, scale);
            }
            for (const float outlier : {NAN, -INFINITY, 1.0F, 1e30F}) {
                Tensor& tensor = tensors.emplace_back(DType::Float32, layout, scale);
                for (const std::int64_t index : {std::int64_t{17}, tensor.getElementCount() - 1}) {
                    tensor.setBits(index, std::bit_cast<std::uint32_t>(outlier));
                }
            }
        }
    }
    return tensors;
}

template <std::size_t Size>
double computeDistance(const std::array<float, Size>& a, const std::array<float, Size>& b = {})
{
    double squares = 0;
    for (std::size_t i = 0; i < Size; ++i) {
        squares += std::pow(static_cast<double>(a[i]) - b[i], 2);
    }
    return std::sqrt(squares);
}

/// The largest error of any sum, relative to the norm or, where that is larger, to the sum itself. Infinite if the
/// hashes or the counts differ.
inline double computeMaxRelativeError(const Fingerprint& actual, const Fingerprint& expected)
{
    const double norm = std::max<double>(expected.norm, 1e-300);
    const auto computeRelativeError = [&](const auto& a, const auto& b) {
        return computeDistance(a, b) / std::max(norm, computeDistance(b));
    };
    const std::array errors{std::abs(actual.norm - expected.norm) / norm,
                            computeRelativeError(actual.sketch, expected.sketch),
                            computeRelativeError(actual.absoluteSketch, expected.absoluteSketch),
                            computeRelativeError(actual.orderSketch, expected.orderSketch)};
    const bool isMismatch = actual.hash != expected.hash || actual.nonFiniteCount != expected.nonFiniteCount ||
                            std::ranges::any_of(errors, [](double error) { return std::isnan(error); });
    return isMismatch ? INFINITY : std::ranges::max(errors);
}

/// A few ULPs of a float.
inline constexpr double roundingTolerance = 4e-7;

} // namespace rundiff::test
