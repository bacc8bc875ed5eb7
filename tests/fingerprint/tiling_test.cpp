// The CUDA kernel's indexing, run on the CPU with a loop in place of a block's threads.
#include "core/fingerprint/cuda/tilecopy.h"
#include "tests/fingerprint/fingerprintcases.h"

#include <QTest>

#include <numeric>

using namespace rundiff;
using namespace rundiff::fingerprint;

namespace {

constexpr int threadCount = 64;
/// The tile buffers of a Turing, an Ada and a Hopper GPU.
constexpr std::array<std::int64_t, 3> bufferSizes{20320, 37728, 103264};

/// Returns what is wrong, or nothing if the tiles hold each piece exactly once, with `expected` as their elements.
template <typename Bits>
std::string findTilingError(const TensorView& view, const std::vector<Bits>& expected, const TilingLimits& limits)
{
    CoalescedAxes layout(view);
    const std::span<const Axis> axes = layout.getAxes();
    const TiledTensor tensor{view.data, axes.data(), static_cast<int>(axes.size()), view.getWidth(),
                             planTiling(view, axes, limits)};
    const std::int64_t bufferBytes = computeBufferBytes(tensor.tiling, view.type);
    if (bufferBytes > limits.bufferBytes) {
        return "the buffer exceeds its limit";
    }
    const std::int64_t piecesPerRow = (view.getWidth() + pieceLength - 1) / pieceLength;
    std::vector<int> visitCounts(view.getRowCount() * piecesPerRow);
    for (std::uint32_t tileIndex = 0; tileIndex < tensor.tiling.tileCount; ++tileIndex) {
        std::vector<Bits> buffer(bufferBytes / sizeof(Bits));
        const Tile tile = findTile<Bits>(tensor, tileIndex);
        for (int thread = 0; thread < threadCount; ++thread) {
            copyTile(tensor, tile, buffer.data(), thread, threadCount);
        }
        for (int slot = 0; slot < tile.segmentCount * tile.slotsPerSegment; ++slot) {
            const Piece piece = findPiece(tensor, tile, slot);
            if (piece.length == 0) {
                continue;
            }
            const std::int64_t column = piece.indexInRow * pieceLength;
            if (piece.first != piece.row * view.getWidth() + column ||
                piece.bufferIndex + piece.length > std::ssize(buffer) ||
                piece.length != std::min<std::int64_t>(pieceLength, view.getWidth() - column)) {
                return "wrong extent of the piece at " + std::to_string(piece.first);
            }
            ++visitCounts.at(piece.row * piecesPerRow + piece.indexInRow);
            for (int thread = 0; thread < threadsPerWarp; ++thread) {
                gatherPiece(tensor, piece, buffer.data(), thread);
            }
            if (!std::ranges::equal(std::span(buffer).subspan(piece.bufferIndex, piece.length),
                                    std::span(expected).subspan(piece.first, piece.length))) {
                return "wrong elements in the piece at " + std::to_string(piece.first);
            }
        }
    }
    return std::ranges::count(visitCounts, 1) == std::ssize(visitCounts) ? "" : "a piece is missing or repeated";
}

template <typename Bits>
void checkTilings(DType type, const test::Layout& layout)
{
    const test::Tensor tensor(type, layout);
    std::vector<Bits> expected(tensor.getElementCount());
    for (std::size_t index = 0; index < expected.size(); ++index) {
        expected[index] = static_cast<Bits>(tensor.getBits(static_cast<std::int64_t>(index)));
    }
    for (const std::int64_t bufferBytes : bufferSizes) {
        for (const std::int64_t blockCount : {1, 264}) {
            for (const bool isBatched : {false, true}) {
                const std::string error =
                    expected.empty() ? ""
                                     : findTilingError(tensor.makeView(isBatched), expected, {bufferBytes, blockCount});
                QVERIFY2(
                    error.empty(),
                    (tensor.formatDescription() + ", buffer " + std::to_string(bufferBytes) + ": " + error).c_str());
            }
        }
    }
}

void checkAllElementSizes(const test::Layout& layout)
{
    checkTilings<std::uint8_t>(DType::UInt8, layout);
    checkTilings<std::uint16_t>(DType::Int16, layout);
    checkTilings<std::uint32_t>(DType::Int32, layout);
    checkTilings<std::uint64_t>(DType::Int64, layout);
}

CopyKind planCopyKind(const test::Dimensions& sizes, const test::Dimensions& strides)
{
    const TensorView view{nullptr, DType::BFloat16, sizes, strides, true};
    return planTiling(view, CoalescedAxes(view).getAxes(), {bufferSizes.back(), 264}).kind;
}

} // namespace

class TilingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tilesHoldEachPieceOnceInLogicalOrder()
    {
        std::ranges::for_each(test::getTestLayouts(), checkAllElementSizes);
        std::ranges::for_each(test::getTiledLayouts(), checkAllElementSizes);
    }

    void randomPermutedSlicesAreTiledCorrectly()
    {
        std::mt19937 generator(0);
        const test::Dimensions candidateSizes{1, 2, 3, 7, 16, 24, 49, 64, 80, 513, 1040, 2600};
        for (int caseCount = 0; caseCount < 100;) {
            test::Layout layout{.sizes = test::Dimensions(2 + generator() % 3), .offset = generator() % 4 == 0 ? 1 : 0};
            std::vector<std::size_t> memoryOrder(layout.sizes.size());
            std::iota(memoryOrder.begin(), memoryOrder.end(), 0);
            std::ranges::shuffle(memoryOrder, generator);
            layout.strides.resize(layout.sizes.size());
            std::int64_t stride = 1;
            for (const std::size_t axis : memoryOrder) {
                layout.sizes[axis] = candidateSizes[generator() % candidateSizes.size()];
                layout.strides[axis] = stride;
                stride *= layout.sizes[axis] + (generator() % 4 == 0 ? 16 : 0);
            }
            if (stride < 100'000) {
                checkAllElementSizes(layout);
                ++caseCount;
            }
        }
    }

    void commonLayoutsAreNotGathered()
    {
        QCOMPARE(planCopyKind({8, 1024, 50257}, {1024L * 50257, 50257, 1}), CopyKind::Contiguous);
        QCOMPARE(planCopyKind({8, 12, 1024, 64}, {786432, 64, 768, 1}), CopyKind::Lines);
        QCOMPARE(planCopyKind({8, 1024, 768}, {2359296, 2304, 1}), CopyKind::Lines);
        QCOMPARE(planCopyKind({256, 64, 112, 112}, {802816, 1, 7168, 64}), CopyKind::Transposed);
        QCOMPARE(planCopyKind({256, 2048, 7, 7}, {100352, 1, 14336, 2048}), CopyKind::Transposed);
    }
};

QTEST_APPLESS_MAIN(TilingTest)
#include "tiling_test.moc"
