#include "core/plot/curve.h"

#include <cmath>
#include <utility>

namespace rundiff {
namespace {

using Block = Curve::Block;

constexpr std::size_t leafPointCount = 16;
constexpr std::size_t fanOut = 4;
constexpr double lineBreak = std::numeric_limits<double>::quiet_NaN();

constexpr std::size_t getBlockPointCount(std::size_t level)
{
    return leafPointCount << (2 * level);
}
static_assert(getBlockPointCount(1) == leafPointCount * fanOut);

Block makePointBlock(double x, double y)
{
    return {{x, x}, std::isfinite(y) ? Range{y, y} : Range{}, y, y};
}

void appendBlock(Block& block, const Block& nextBlock)
{
    block.x.hi = nextBlock.x.hi;
    if (!nextBlock.y.empty()) {
        block.first = block.y.empty() ? nextBlock.first : block.first;
        block.last = nextBlock.last;
        block.y.extend(nextBlock.y);
    }
}

template <typename BlockGetter>
std::vector<Block> mergeBlocks(std::size_t count, std::size_t groupSize, const BlockGetter& getBlock)
{
    std::vector<Block> blocks;
    blocks.reserve(count / groupSize + 1);
    for (std::size_t first = 0; first < count; first += groupSize) {
        Block block = getBlock(first);
        for (std::size_t i = first + 1; i < std::min(first + groupSize, count); ++i) {
            appendBlock(block, getBlock(i));
        }
        blocks.push_back(block);
    }
    return blocks;
}

/// Merges the blocks that start in one pixel column, and emits their vertices when the next column begins.
class OutlineBuilder {
public:
    OutlineBuilder(std::span<const double> edges, std::vector<Vertex>& line) : m_edges(edges), m_line(line) {}

    bool fitsColumn(const Block& block)
    {
        advanceColumn(block.x.lo);
        return block.x.getSpan() <= m_edges[m_nextEdge] - m_edges[m_nextEdge - 1];
    }

    void addBlock(const Block& block)
    {
        advanceColumn(block.x.lo);
        if (m_hasBlock) {
            appendBlock(m_block, block);
        } else {
            m_block = block;
            m_hasBlock = true;
        }
    }

    void flushColumn()
    {
        if (!std::exchange(m_hasBlock, false)) {
            return;
        }
        const auto& [x, y, first, last] = m_block;
        m_line.push_back({x.lo, y.empty() ? lineBreak : first});
        if (y.empty()) {
            return;
        }
        if (y.lo < std::min(first, last) || y.hi > std::max(first, last)) {
            m_line.push_back({x.lo + x.getSpan() / 4, first < last ? y.lo : y.hi});
            m_line.push_back({x.hi - x.getSpan() / 4, first < last ? y.hi : y.lo});
        }
        if (x.getSpan() > 0 || y.getSpan() > 0) {
            m_line.push_back({x.hi, last});
        }
    }

private:
    void advanceColumn(double x)
    {
        while (x >= m_edges[m_nextEdge] && m_nextEdge + 1 < m_edges.size()) {
            flushColumn();
            ++m_nextEdge;
        }
    }

    std::span<const double> m_edges;
    std::vector<Vertex>& m_line;
    std::size_t m_nextEdge = 1;
    Block m_block;
    bool m_hasBlock = false;
};

std::pair<std::size_t, std::size_t> findRowRange(const std::vector<double>& x, Range range)
{
    return {std::ranges::lower_bound(x, range.lo) - x.begin(), std::ranges::upper_bound(x, range.hi) - x.begin()};
}

} // namespace

SharedValues makeSharedValues(std::vector<double> values)
{
    return std::make_shared<const std::vector<double>>(std::move(values));
}

Curve::Curve(SharedValues x, SharedValues y) : m_x(std::move(x)), m_y(std::move(y))
{
    m_levels.push_back(
        mergeBlocks(size(), leafPointCount, [&](std::size_t i) { return makePointBlock((*m_x)[i], (*m_y)[i]); }));
    while (m_levels.back().size() > 1) {
        const std::vector<Block>& lowerLevel = m_levels.back();
        m_levels.push_back(mergeBlocks(lowerLevel.size(), fanOut, [&](std::size_t i) { return lowerLevel[i]; }));
    }
}

Range Curve::getExtent() const
{
    return getX().empty() ? Range{} : Range{getX().front(), getX().back()};
}

std::size_t Curve::findNearestRow(double x) const
{
    const std::vector<double>& xValues = *m_x;
    const std::size_t nextRow =
        std::min<std::size_t>(std::ranges::lower_bound(xValues, x) - xValues.begin(), size() - 1);
    return nextRow > 0 && x - xValues[nextRow - 1] < xValues[nextRow] - x ? nextRow - 1 : nextRow;
}

template <typename Sink>
void Curve::visitBlocks(std::size_t level, std::size_t index, std::size_t begin, std::size_t end, Sink& sink) const
{
    const std::size_t first = index * getBlockPointCount(level);
    const std::size_t last = first + getBlockPointCount(level);
    if (first >= end || last <= begin) {
        return;
    }
    if (const Block& block = m_levels[level][index]; first >= begin && last <= end && sink.fitsColumn(block)) {
        sink.addBlock(block);
    } else if (level == 0) {
        const std::span<const double> xValues = getX();
        const std::span<const double> yValues = getY();
        for (std::size_t row = std::max(first, begin); row < std::min(last, end); ++row) {
            sink.addBlock(makePointBlock(xValues[row], yValues[row]));
        }
    } else {
        for (std::size_t child = 0; child < fanOut; ++child) {
            visitBlocks(level - 1, index * fanOut + child, begin, end, sink);
        }
    }
}

std::vector<Vertex> Curve::computeOutline(std::span<const double> edges) const
{
    const auto [begin, end] = findRowRange(getX(), {edges.front(), edges.back()});
    std::vector<Vertex> line;
    line.reserve(std::min(4 * edges.size(), 2 * (end - begin)) + 2);
    const auto addRow = [&](std::size_t row) {
        line.push_back({getX()[row], std::isfinite(getY()[row]) ? getY()[row] : lineBreak});
    };
    if (begin == size() || end == 0) {
        return line;
    }
    if (begin > 0) {
        addRow(begin - 1);
    }
    OutlineBuilder builder(edges, line);
    visitBlocks(m_levels.size() - 1, 0, begin, end, builder);
    builder.flushColumn();
    if (end < size()) {
        addRow(end);
    }
    return line;
}

Range Curve::estimateCentralRange(Range x) const
{
    constexpr std::size_t maxSampleCount = 400;
    const auto [begin, end] = findRowRange(*m_x, x);
    std::vector<double> values;
    for (std::size_t row = begin; row < end; row += (end - begin) / maxSampleCount + 1) {
        if (std::isfinite(getY()[row])) {
            values.push_back(getY()[row]);
        }
    }
    if (values.empty()) {
        return {};
    }
    std::ranges::sort(values);
    const std::size_t tailCount = values.size() / 20;
    return {values[tailCount], values[values.size() - 1 - tailCount]};
}

} // namespace rundiff
