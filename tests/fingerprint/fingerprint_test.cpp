#include "core/fingerprint/cpu.h"
#include "core/fingerprint/queue.h"
#include "core/run/fingerprintops.h"
#include "tests/fingerprint/fingerprintcases.h"
#include "tests/support/fixtures.h"

#include <format>
#include <set>

#include <dlfcn.h>

using namespace rundiff;
using namespace rundiff::fingerprint;
using test::Layout;
using test::Tensor;

namespace {

double decodeHalf(std::uint64_t bits)
{
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    const double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    return exponent == 31 ? NAN : bits >> 15 ? -magnitude : magnitude;
}

double decodeE4M3(std::uint64_t bits)
{
    const int exponent = static_cast<int>(bits >> 3 & 15);
    const auto fraction = static_cast<double>(bits & 7);
    const double magnitude = exponent == 0 ? std::ldexp(fraction, -9) : std::ldexp(8 + fraction, exponent - 10);
    return magnitude > 448 ? NAN : bits >> 7 ? -magnitude : magnitude;
}

double decodeValue(DType type, std::uint64_t bits)
{
    const std::size_t unusedBitCount = 64 - 8 * test::getElementSize(type);
    switch (type) {
    case DType::Float64:
        return std::bit_cast<double>(bits);
    case DType::Float32:
    case DType::BFloat16:
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits << (unusedBitCount - 32)));
    case DType::Float16:
        return decodeHalf(bits);
    case DType::Float8E4M3:
        return decodeE4M3(bits);
    case DType::Float8E5M2:
        return decodeHalf(bits << 8);
    case DType::UInt8:
    case DType::Bool:
        return static_cast<double>(bits);
    default:
        return static_cast<double>(static_cast<std::int64_t>(bits << unusedBitCount) >> unusedBitCount);
    }
}

/// Implements the definition element by element, in doubles.
Fingerprint computeReferenceFingerprint(const Tensor& tensor, bool isBatched)
{
    const std::int64_t width = tensor.makeView(isBatched).getWidth();
    const auto getSign = [](std::uint32_t signs, std::int64_t bitIndex) {
        return signs >> (31 - bitIndex) & 1 ? -1 : 1;
    };
    Sums sums{};
    std::array<double, 16> piece{};
    std::uint64_t word = 0;
    for (std::int64_t index = 0; index < tensor.getElementCount(); ++index) {
        const std::uint64_t bits = tensor.getBits(index);
        for (std::size_t byte = 0; byte < test::getElementSize(tensor.type); byte += 4, ++word) {
            sums.hash +=
                (bits >> 8 * byte & 0xffffffff) * computeHashKey(word % 1024) * computeBlockFactor(word / 1024);
        }
        const std::int64_t i = index % width;
        if (const double value = decodeValue(tensor.type, bits); std::isfinite(value)) {
            piece.at(i % 16) += value * getSign(computeElementSigns<std::uint32_t>(i / 512, i % 16), i % 512 / 16);
            sums.sumOfSquares += value * value;
        } else {
            ++sums.nonFiniteCount;
        }
        for (int lane = 0; lane < 16 && (i % 512 == 511 || i == width - 1); ++lane) {
            const double sum = std::exchange(piece.at(lane), 0);
            sums.sketch[lane] += sum;
            sums.spread[lane] += std::abs(sum);
            sums.order[lane] += sum * getSign(computeRowSigns<std::uint32_t>(index / width), lane);
        }
    }
    return finalizeFingerprint(sums, tensor.getElementCount());
}

void verifyAllInstructionSets(const Tensor& tensor, double tolerance = test::roundingTolerance)
{
    for (const bool isBatched : {false, true}) {
        const Fingerprint expected = computeReferenceFingerprint(tensor, isBatched);
        for (int instructionSet = 0; instructionSet <= static_cast<int>(detectInstructionSet()); ++instructionSet) {
            const double error =
                test::computeMaxRelativeError(CpuFingerprinter(static_cast<InstructionSet>(instructionSet))
                                                  .computeFingerprint(tensor.makeView(isBatched)),
                                              expected);
            QVERIFY2(error <= tolerance, std::format("{}, batched {}, set {}: {}", tensor.formatDescription(),
                                                     isBatched, instructionSet, error)
                                             .c_str());
        }
    }
}

Fingerprint computeCpuFingerprint(const Tensor& tensor, bool isBatched = true)
{
    return CpuFingerprinter().computeFingerprint(tensor.makeView(isBatched));
}

/// Cuts the one-dimensional `tensor` at `boundaries`, and sums its shards as the import does.
Fingerprint sumShardFingerprints(const Tensor& tensor, const test::Dimensions& boundaries,
                                 InstructionSet instructionSet)
{
    Fingerprint sum;
    for (std::size_t index = 0; index + 1 < boundaries.size(); ++index) {
        const std::int64_t count = boundaries[index + 1] - boundaries[index];
        TensorView view = tensor.makeView(false);
        view.data = static_cast<const char*>(view.data) +
                    boundaries[index] * view.strides[0] * test::getElementSize(tensor.type);
        view.sizes = {&count, 1};
        view.shard = {boundaries[index], count, tensor.getElementCount()};
        addShard(sum, CpuFingerprinter(instructionSet).computeFingerprint(view));
    }
    sum.hash = mix64(sum.hash);
    return sum;
}

Tensor makeConstantTensor(const Layout& layout, float value)
{
    Tensor tensor(DType::Float32, layout);
    for (std::int64_t i = 0; i < tensor.getElementCount(); ++i) {
        tensor.setBits(i, std::bit_cast<std::uint32_t>(value));
    }
    return tensor;
}

Tensor swapRows(Tensor tensor, std::int64_t a, std::int64_t b)
{
    const std::int64_t length = tensor.makeView(true).getWidth() * test::getElementSize(tensor.type);
    std::swap_ranges(&tensor.bytes[a * length], &tensor.bytes[a * length] + length, &tensor.bytes[b * length]);
    return tensor;
}

} // namespace

class FingerprintTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void allTypesAndLayoutsMatchReference()
    {
        for (const DType type : test::allTypes) {
            for (const Layout& layout : test::getTestLayouts()) {
                verifyAllInstructionSets(Tensor(type, layout));
            }
        }
    }

    void shardsSumToGlobalFingerprint()
    {
        // Empty shards, single elements, and offsets at either side of a lane, a piece and a hash block.
        const test::Dimensions boundaries{0, 0, 1, 2, 17, 511, 512, 1023, 2048, 2545, 3600, 4095, 9000, 150'001};
        for (const DType type : test::allTypes) {
            for (const std::int64_t stride : {1, 2}) {
                const Tensor tensor(type, {{boundaries.back()}, {stride}});
                Fingerprint expected = computeReferenceFingerprint(tensor, false);
                expected.absoluteSketch = {};
                expected.orderSketch = {};
                for (int set = 0; set <= static_cast<int>(detectInstructionSet()); ++set) {
                    const Fingerprint sum = sumShardFingerprints(tensor, boundaries, static_cast<InstructionSet>(set));
                    QCOMPARE_LE(test::computeMaxRelativeError(sum, expected), 2 * test::roundingTolerance);
                }
            }
        }
    }

    /// The scalar form, which GPUs use.
    void shiftedSignsAreThoseOfGlobalIndices()
    {
        for (std::uint64_t offset = 0; offset <= 1024; ++offset) {
            for (std::uint32_t index = 512; index < 1024; ++index) {
                const auto global = static_cast<std::uint32_t>(offset + index);
                QCOMPARE(computeShiftedSigns(1, index % 16, offset) << index % 512 / 16 & signBit,
                         computeElementSigns(global / 512, global % 16) << global % 512 / 16 & signBit);
            }
        }
    }

    void threadCountDoesNotChangeFingerprint()
    {
        void* openMp = ::dlopen("libgomp.so.1", RTLD_NOW | RTLD_GLOBAL);
        QVERIFY(openMp);
        const auto setThreadCount = reinterpret_cast<void (*)(int)>(::dlsym(openMp, "omp_set_num_threads"));
        const auto countThreads = [] {
            return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
        };
        const auto initialThreadCount = countThreads();
        for (const DType type : {DType::Float32, DType::Float16}) {
            for (const Layout& layout : {Layout{{200'003}}, Layout{{20'011, 10}}, Layout{{3, 90'001}, {}, 1}}) {
                const Tensor tensor(type, layout);
                verifyAllInstructionSets(tensor);
                for (const int count : {1, 2, 5}) {
                    setThreadCount(count);
                    const Fingerprint parallelResult =
                        CpuFingerprinter().computeFingerprint(tensor.makeView(true), true);
                    const Fingerprint serialResult = computeCpuFingerprint(tensor);
                    QVERIFY(parallelResult.hash == serialResult.hash && parallelResult.sketch == serialResult.sketch &&
                            parallelResult.orderSketch == serialResult.orderSketch);
                }
            }
        }
        QVERIFY(countThreads() >= initialThreadCount + 4);
    }

    void extremeMagnitudesMatchReference()
    {
        for (const Tensor& tensor : test::makeExtremeTensors()) {
            verifyAllInstructionSets(tensor);
        }
        verifyAllInstructionSets(Tensor(DType::Float32, {{1000, 3000}}), 1.5e-7);
    }

    void constantTensorMatchesReference()
    {
        for (const Layout& layout : {Layout{{20000, 10}}, Layout{{200000}}, Layout{{4, 50000}}}) {
            verifyAllInstructionSets(makeConstantTensor(layout, 0.1F), 1e-6);
        }
    }

    void lowestFloatMaskHasFiniteFingerprint()
    {
        const Fingerprint fingerprint = computeCpuFingerprint(makeConstantTensor({{8, 600}}, -FLT_MAX));
        QCOMPARE(fingerprint.norm, FLT_MAX);
        QCOMPARE(fingerprint.nonFiniteCount, 0U);
        QVERIFY(std::isfinite(test::computeDistance(fingerprint.sketch) +
                              test::computeDistance(fingerprint.absoluteSketch) +
                              test::computeDistance(fingerprint.orderSketch)));
    }

    void constantTensorHasExpectedNorm()
    {
        QCOMPARE(computeCpuFingerprint(makeConstantTensor({{25, 4}}, -3)).norm, 30.0F);
        QCOMPARE(computeCpuFingerprint(makeConstantTensor({{25, 4}}, NAN)).nonFiniteCount, 100U);
    }

    void singleBitFlipsHaveDistinctHashes()
    {
        for (const float fillValue : {0.0F, 1.0F}) {
            Tensor tensor = makeConstantTensor({{2100}}, fillValue);
            std::set<std::uint64_t> hashes{computeCpuFingerprint(tensor).hash};
            const std::uint64_t bits = tensor.getBits(0);
            for (std::int64_t i = 0; i < tensor.getElementCount(); ++i) {
                for (int bit = 0; bit < 32; ++bit) {
                    tensor.setBits(i, bits ^ 1U << bit);
                    hashes.insert(computeCpuFingerprint(tensor, false).hash);
                }
                tensor.setBits(i, bits);
            }
            QCOMPARE(hashes.size(), 1U + 2100 * 32);
        }
        QVERIFY(computeCpuFingerprint(makeConstantTensor({{16}}, 0)).hash !=
                computeCpuFingerprint(makeConstantTensor({{32}}, 0)).hash);
    }

    void signFlipPairsHaveDistinctHashes()
    {
        Tensor tensor = makeConstantTensor({{64, 32}}, 1);
        const std::uint64_t bits = tensor.getBits(0);
        std::set<std::uint64_t> hashes;
        for (std::int64_t a = 0; a < 128; ++a) {
            for (std::int64_t b = 0; b < a; ++b) {
                Tensor flippedTensor = tensor;
                flippedTensor.setBits(16 * a, bits | signBit);
                flippedTensor.setBits(16 * b, bits | signBit);
                hashes.insert(computeCpuFingerprint(flippedTensor).hash);
            }
        }
        QCOMPARE(hashes.size(), 128U * 127 / 2);
    }

    void rowSwapChangesHashAndOrderButNotSketch()
    {
        for (const std::int64_t width : {10, 512, 1024}) {
            Tensor tensor = makeConstantTensor({{24, width}}, 0);
            for (std::int64_t i = 0; i < tensor.getElementCount(); ++i) {
                tensor.setBits(i, std::bit_cast<std::uint32_t>(std::sqrt(static_cast<float>(i - i % width))));
            }
            const Fingerprint originalResult = computeCpuFingerprint(tensor);
            std::set<std::uint64_t> hashes{originalResult.hash};
            int undetectedCount = 0;
            for (std::int64_t a = 0; a < 24; ++a) {
                for (std::int64_t b = 0; b < a; ++b) {
                    const Fingerprint swappedResult = computeCpuFingerprint(swapRows(tensor, a, b));
                    hashes.insert(swappedResult.hash);
                    undetectedCount += test::computeDistance(swappedResult.orderSketch, originalResult.orderSketch) <
                                       1e-4 * originalResult.norm;
                    QVERIFY(test::computeDistance(swappedResult.sketch, originalResult.sketch) <
                            2e-6 * originalResult.norm);
                }
            }
            QCOMPARE(hashes.size(), 1U + 24 * 23 / 2);
            QCOMPARE_LE(undetectedCount, 8);
        }
    }

    void sketchDistanceApproximatesTensorDistance()
    {
        // A row swap would go undetected if the signs repeated in every piece.
        const Tensor weight(DType::Float32, {{40, 1024}});
        for (std::int64_t row = 1; row < 40; ++row) {
            const double sketchDistance =
                test::computeDistance(computeCpuFingerprint(weight, false).sketch,
                                      computeCpuFingerprint(swapRows(weight, 0, row), false).sketch);
            const double tensorDistance = std::sqrt(2 * 2 * 1024.0);
            QVERIFY2(sketchDistance > tensorDistance / 2.5 && sketchDistance < tensorDistance * 2,
                     std::to_string(sketchDistance).c_str());
        }
    }

    void shardSketchesSumToFullSketch()
    {
        const Tensor fullTensor(DType::Float32, {{64, 700}});
        Tensor firstShard = fullTensor;
        Tensor secondShard = fullTensor;
        firstShard.layout.sizes[0] = 24;
        secondShard.layout = {{40, 700}, {700, 1}, 24 * 700};
        Fingerprint sum = computeCpuFingerprint(firstShard);
        const Fingerprint secondResult = computeCpuFingerprint(secondShard);
        std::ranges::transform(sum.sketch, secondResult.sketch, sum.sketch.begin(), std::plus());
        std::ranges::transform(sum.absoluteSketch, secondResult.absoluteSketch, sum.absoluteSketch.begin(),
                               std::plus());
        const Fingerprint fingerprint = computeCpuFingerprint(fullTensor);
        QVERIFY(test::computeDistance(sum.sketch, fingerprint.sketch) < test::roundingTolerance * fingerprint.norm);
        QVERIFY(test::computeDistance(sum.absoluteSketch, fingerprint.absoluteSketch) <
                test::roundingTolerance * test::computeDistance(fingerprint.absoluteSketch));
    }

    void queueReturnsCompleteBatchesInOrder()
    {
        const Tensor a(DType::Float32, {{3, 5}});
        const Tensor b(DType::Int64, {{7}});
        FingerprintQueue queue;
        QCOMPARE(queue.submitTensors(std::array{a.makeView(true), b.makeView(true)}), 0U);
        QCOMPARE(queue.submitTensors(std::array{a.makeView(true)}), 2U);
        QVERIFY(!queue.collectBatch(true));
        queue.closeBatch();
        queue.closeBatch();
        QCOMPARE(queue.submitTensors(std::array{b.makeView(true)}), 0U);
        queue.closeBatch();
        const auto firstBatch = queue.collectBatch(false).value();
        QCOMPARE(firstBatch.size(), 3U);
        QCOMPARE(firstBatch[1].hash, computeReferenceFingerprint(b, true).hash);
        QCOMPARE(firstBatch[2].hash, computeReferenceFingerprint(a, true).hash);
        QVERIFY(queue.collectBatch(false).value().empty());
        QCOMPARE(queue.collectBatch(false).value().size(), 1U);
        QVERIFY(!queue.collectBatch(true));
    }
};

QTEST_GUILESS_MAIN(FingerprintTest)
#include "fingerprint_test.moc"
