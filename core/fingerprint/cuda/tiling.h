// How a GPU cuts a tensor into tiles, and which pieces each tile sums. Plain C++, so that it is tested on a CPU.
//
// A tile is a box of lines × positions, the tensor's last two axes. It is copied to a buffer in logical order, and
// sums the pieces that start in it. What such a piece has outside the box is gathered element by element.
#pragma once

#include "core/fingerprint/arithmetic.h"
#include "core/fingerprint/axes.h"

#include <algorithm>

namespace rundiff::fingerprint {

constexpr int threadsPerWarp = 32;
constexpr int vectorBytes = 16;

enum class CopyKind : std::uint8_t {
    /// A part of one line with stride 1, at any alignment. A packed tensor is a single line.
    Contiguous,
    /// Whole, aligned lines with stride 1, as in a slice or in transposed attention heads.
    Lines,
    /// The lines are interleaved in memory, like the channels of channels_last.
    Transposed,
    /// Nothing is copied, and the tensor counts as a single line.
    Gathered,
};

struct Tiling {
    std::uint32_t tileCount = 0;
    std::uint32_t lineCount = 1;
    /// The positions in which a tile's pieces start.
    std::uint32_t positionCount = 0;
    /// The buffer's elements for each line. Where lines are cut, it has room for the rest of the last piece.
    std::uint32_t pitch = 0;
    CopyKind kind = CopyKind::Gathered;
};

struct TilingLimits {
    std::int64_t bufferBytes;
    /// The number of tiles that the GPU works on at once.
    std::int64_t blockCount;
};

/// `tensor` is not empty, and `axes` are its Axes.
Tiling planTiling(const TensorView& tensor, std::span<const Axis> axes, const TilingLimits& limits);

/// At most the `bufferBytes` that `tiling` was planned for.
std::int64_t computeBufferBytes(const Tiling& tiling, DType type);

struct TiledTensor {
    const void* data;
    const Axis* axes;
    int axisCount;
    std::int64_t width;
    Tiling tiling;
};

struct Tile {
    /// The logical index of the box's first element, and its offset in memory.
    std::int64_t first;
    std::int64_t offset;
    std::int64_t lineStride;
    std::int64_t positionStride;
    std::int64_t lineLength;
    int lineCount;
    /// Per line.
    int copiedPositionCount;
    /// The first element's index in the buffer, which preserves the alignment of vectors.
    int bufferShift;
    /// A segment is a logical range: all the tile's lines if they are whole, and otherwise one of them.
    int segmentCount;
    int segmentLength;
    int copiedSegmentLength;
    /// An upper bound on the pieces that start in one segment.
    int slotsPerSegment;
};

struct Piece {
    std::int64_t row;
    std::int64_t indexInRow;
    std::int64_t first;
    int bufferIndex;
    /// Zero for a slot that holds no piece.
    int length;
    /// The number of leading elements that the tile's copy provides.
    int copiedLength;
};

struct Division {
    std::int64_t quotient;
    std::int64_t remainder;
};

RUNDIFF_HOST_DEVICE Division divideWithRemainder(std::int64_t dividend, std::int64_t divisor)
{
    // A GPU is many times faster in 32 bits.
    const std::int64_t quotient = (dividend | divisor) >> 32
                                      ? dividend / divisor
                                      : static_cast<std::uint32_t>(dividend) / static_cast<std::uint32_t>(divisor);
    return {quotient, dividend - quotient * divisor};
}

RUNDIFF_HOST_DEVICE std::int64_t divideRoundingUp(std::int64_t dividend, std::int64_t divisor)
{
    return divideWithRemainder(dividend + divisor - 1, divisor).quotient;
}

struct Location {
    std::int64_t offset;
    /// The elements of the innermost axis from this one on.
    std::int64_t remainingCount;
};

RUNDIFF_HOST_DEVICE Location locateElement(const TiledTensor& tensor, std::int64_t index)
{
    Location location{0, tensor.axes[0].size - index};
    for (int axis = tensor.axisCount - 1; axis > 0; --axis) {
        const Division division = divideWithRemainder(index, tensor.axes[axis].size);
        location.offset += division.remainder * tensor.axes[axis].stride;
        if (axis == tensor.axisCount - 1) {
            location.remainingCount = tensor.axes[axis].size - division.remainder;
        }
        index = division.quotient;
    }
    location.offset += index * tensor.axes[0].stride;
    return location;
}

struct Plane {
    Axis lines;
    Axis positions;
};

RUNDIFF_HOST_DEVICE Plane getPlane(const Axis* axes, int axisCount, CopyKind kind)
{
    Plane plane{{1, 0}, axes[axisCount - 1]};
    if (kind == CopyKind::Gathered) {
        for (int axis = 0; axis < axisCount - 1; ++axis) {
            plane.positions.size *= axes[axis].size;
        }
    } else if (kind != CopyKind::Contiguous) {
        plane.lines = axes[axisCount - 2];
    }
    return plane;
}

template <typename Bits>
RUNDIFF_HOST_DEVICE Tile findTile(const TiledTensor& tensor, std::uint32_t tileIndex)
{
    constexpr int vectorLength = vectorBytes / sizeof(Bits);
    const Tiling& tiling = tensor.tiling;
    const auto [lines, positions] = getPlane(tensor.axes, tensor.axisCount, tiling.kind);
    // Lines first: tiles that share cache lines then run at the same time.
    const Division lineDivision = divideWithRemainder(tileIndex, divideRoundingUp(lines.size, tiling.lineCount));
    const Division positionDivision =
        divideWithRemainder(lineDivision.quotient, divideRoundingUp(positions.size, tiling.positionCount));
    const std::int64_t line = lineDivision.remainder * tiling.lineCount;
    const std::int64_t position = positionDivision.remainder * tiling.positionCount;
    const auto clampCount = [](std::int64_t count, std::int64_t limit) {
        return static_cast<int>(std::min(count, limit));
    };

    Tile tile{};
    tile.first = (positionDivision.quotient * lines.size + line) * positions.size + position;
    tile.offset = locateElement(tensor, tile.first).offset;
    tile.lineStride = lines.stride;
    tile.positionStride = positions.stride;
    tile.lineLength = positions.size;
    tile.lineCount = clampCount(tiling.lineCount, lines.size - line);
    tile.copiedPositionCount =
        tiling.kind == CopyKind::Gathered ? 0 : clampCount(tiling.pitch, positions.size - position);
    if (tiling.kind == CopyKind::Contiguous) {
        const auto address = reinterpret_cast<std::uintptr_t>(static_cast<const Bits*>(tensor.data) + tile.offset);
        tile.bufferShift = static_cast<int>(address % vectorBytes / sizeof(Bits));
        // A last, partial vector could reach past the allocation.
        tile.copiedPositionCount =
            (tile.bufferShift + tile.copiedPositionCount) / vectorLength * vectorLength - tile.bufferShift;
    }
    const bool hasWholeLines = tiling.positionCount == positions.size;
    const int linesPerSegment = hasWholeLines ? tile.lineCount : 1;
    tile.segmentCount = hasWholeLines ? 1 : tile.lineCount;
    tile.segmentLength = linesPerSegment * clampCount(tiling.positionCount, positions.size - position);
    tile.copiedSegmentLength = linesPerSegment * tile.copiedPositionCount;
    const Division rowDivision = divideWithRemainder(tile.segmentLength, tensor.width);
    const std::int64_t piecesPerRow = divideRoundingUp(tensor.width, pieceLength);
    // A partial row may include the end of one row, whose last piece is short, and the start of the next.
    const std::int64_t partialRowSlots =
        rowDivision.remainder > 0 ? divideRoundingUp(rowDivision.remainder, pieceLength) + 1 : 0;
    tile.slotsPerSegment = static_cast<int>(rowDivision.quotient * piecesPerRow + partialRowSlots);
    return tile;
}

/// `slot` is below segmentCount × slotsPerSegment.
RUNDIFF_HOST_DEVICE Piece findPiece(const TiledTensor& tensor, const Tile& tile, int slot)
{
    const Division segment = divideWithRemainder(slot, tile.slotsPerSegment);
    const std::int64_t segmentFirst = tile.first + segment.quotient * tile.lineLength;
    const Division start = divideWithRemainder(segmentFirst, tensor.width);
    const Division pieceDivision =
        divideWithRemainder(divideRoundingUp(start.remainder, pieceLength) + segment.remainder,
                            divideRoundingUp(tensor.width, pieceLength));
    Piece piece{start.quotient + pieceDivision.quotient, pieceDivision.remainder, 0, 0, 0, 0};
    const std::int64_t column = piece.indexInRow * pieceLength;
    piece.first = piece.row * tensor.width + column;
    if (const std::int64_t distance = piece.first - segmentFirst; distance < tile.segmentLength) {
        piece.bufferIndex = static_cast<int>(tile.bufferShift + segment.quotient * tensor.tiling.pitch + distance);
        piece.length = static_cast<int>(std::min(tensor.width - column, std::int64_t{pieceLength}));
        piece.copiedLength = std::clamp(tile.copiedSegmentLength - static_cast<int>(distance), 0, piece.length);
    }
    return piece;
}

} // namespace rundiff::fingerprint
