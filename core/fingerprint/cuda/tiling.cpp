#include "core/fingerprint/cuda/tiling.h"

#include <numeric>

namespace rundiff::fingerprint {
namespace {

/// Below this, a tile's fixed cost exceeds that of its elements.
constexpr std::int64_t minTilePieceCount = 16;
/// Tiles end with their plane, so tensors of smaller planes are gathered.
constexpr std::int64_t minPlaneLength = 2048;
/// A part of a line holds the piece that starts last in it, too.
constexpr std::int64_t minPitch = 2 * std::int64_t{pieceLength};
/// The unit in which a GPU reads memory.
constexpr std::int64_t sectorBytes = 32;

std::int64_t getElementBytes(DType type)
{
    return visitType(type, []<typename Type>(Type) { return static_cast<std::int64_t>(sizeof(typename Type::Bits)); });
}

std::int64_t roundDown(std::int64_t value, std::int64_t unit)
{
    return value / unit * unit;
}

std::int64_t roundUp(std::int64_t value, std::int64_t unit)
{
    return divideRoundingUp(value, unit) * unit;
}

/// Whether `unitAxis` has stride 1 and consists of whole, aligned vectors.
bool isVectorized(const TensorView& tensor, std::span<const Axis> axes, const Axis& unitAxis)
{
    const std::int64_t vectorLength = vectorBytes / getElementBytes(tensor.type);
    return unitAxis.stride == 1 && reinterpret_cast<std::uintptr_t>(tensor.data) % vectorBytes == 0 &&
           std::ranges::all_of(axes, [&](const Axis& axis) {
               return (&axis == &unitAxis ? axis.size : axis.stride) % vectorLength == 0;
           });
}

CopyKind chooseCopyKind(const TensorView& tensor, std::span<const Axis> axes, std::int64_t tileLength,
                        std::int64_t capacity)
{
    const Axis& positions = axes.back();
    if (axes.size() > 1) {
        const Axis& lines = axes[axes.size() - 2];
        if (lines.size * positions.size >= minPlaneLength) {
            if (positions.size <= tileLength && isVectorized(tensor, axes, positions)) {
                return CopyKind::Lines;
            }
            if (capacity >= minPitch * vectorBytes / getElementBytes(tensor.type) &&
                isVectorized(tensor, axes, lines)) {
                return CopyKind::Transposed;
            }
        }
    }
    return positions.stride == 1 && (axes.size() == 1 || positions.size >= minPlaneLength) ? CopyKind::Contiguous
                                                                                           : CopyKind::Gathered;
}

/// The length that gives each block the same number of tiles.
std::int64_t chooseTileLength(const TensorView& tensor, std::int64_t capacity, std::int64_t blockCount)
{
    const std::int64_t elementCount = tensor.getRowCount() * tensor.getWidth();
    const std::int64_t tileCount = roundUp(divideRoundingUp(elementCount, capacity), blockCount);
    const std::int64_t minLength = minTilePieceCount * std::min<std::int64_t>(tensor.getWidth(), pieceLength);
    return std::min(capacity, roundUp(std::max(divideRoundingUp(elementCount, tileCount), minLength), pieceLength));
}

} // namespace

Tiling planTiling(const TensorView& tensor, std::span<const Axis> axes, const TilingLimits& limits)
{
    const std::int64_t elementBytes = getElementBytes(tensor.type);
    const std::int64_t capacity =
        roundDown((limits.bufferBytes - vectorBytes) / elementBytes - pieceLength, pieceLength);
    const std::int64_t tileLength = chooseTileLength(tensor, capacity, limits.blockCount);
    const CopyKind kind = chooseCopyKind(tensor, axes, tileLength, capacity);
    const auto [lines, positions] = getPlane(axes.data(), static_cast<int>(axes.size()), kind);
    const bool piecesAlignWithLines = positions.size % pieceLength == 0 && tensor.getWidth() % pieceLength == 0;
    const std::int64_t overlap = piecesAlignWithLines ? 0 : pieceLength;

    std::int64_t lineUnit = kind == CopyKind::Transposed ? std::min(sectorBytes / elementBytes, lines.size) : 1;
    std::int64_t lineCount = lineUnit;
    std::int64_t positionCount = positions.size;
    if (kind == CopyKind::Contiguous || kind == CopyKind::Gathered) {
        positionCount = std::min(tileLength, positions.size);
    } else if (lineUnit * positions.size <= capacity) {
        // A tile that ends where a piece does gathers nothing.
        const std::int64_t alignedUnit = std::lcm(lineUnit, pieceLength / std::gcd(positions.size, pieceLength));
        lineUnit = alignedUnit * positions.size <= capacity ? alignedUnit : lineUnit;
        const std::int64_t maxLineCount = roundDown(capacity / positions.size, lineUnit);
        const std::int64_t tilesPerPlane =
            divideRoundingUp(lines.size, std::min(maxLineCount, roundUp(tileLength / positions.size + 1, lineUnit)));
        lineCount = std::min(lines.size, roundUp(divideRoundingUp(lines.size, tilesPerPlane), lineUnit));
    } else {
        if (capacity / lineCount < minPitch) {
            lineCount = vectorBytes / elementBytes;
        }
        positionCount = std::min(roundDown(capacity / lineCount - overlap, pieceLength), positions.size);
    }
    const std::int64_t planeCount = tensor.getRowCount() * tensor.getWidth() / (lines.size * positions.size);
    const std::int64_t tileCount =
        planeCount * divideRoundingUp(lines.size, lineCount) * divideRoundingUp(positions.size, positionCount);
    return {.tileCount = static_cast<std::uint32_t>(tileCount),
            .lineCount = static_cast<std::uint32_t>(lineCount),
            .positionCount = static_cast<std::uint32_t>(positionCount),
            .pitch = static_cast<std::uint32_t>(positionCount + (positionCount < positions.size ? overlap : 0)),
            .kind = kind};
}

std::int64_t computeBufferBytes(const Tiling& tiling, DType type)
{
    const std::int64_t extraLength = tiling.pitch == tiling.positionCount ? pieceLength : 0;
    return (std::int64_t{tiling.lineCount} * tiling.pitch + extraLength) * getElementBytes(type) + vectorBytes;
}

} // namespace rundiff::fingerprint
