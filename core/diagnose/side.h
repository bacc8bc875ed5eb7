// Selects one run of a compared pair.
#pragma once

#include <array>

namespace rundiff::rules {

/// A is the baseline.
enum class Side { A, B };

/// The order in which rules look for a fault: B is the changed run, so it comes first.
constexpr std::array sidesByPriority{Side::B, Side::A};

constexpr Side getOtherSide(Side side)
{
    return side == Side::A ? Side::B : Side::A;
}

/// Converts a test for B into a side.
constexpr Side toSide(bool isB)
{
    return isB ? Side::B : Side::A;
}

/// The member `a` or `b` of `pair`.
template <typename Pair>
constexpr const auto& selectSide(const Pair& pair, Side side)
{
    return side == Side::A ? pair.a : pair.b;
}

/// One value for each run.
template <typename T>
struct PerSide {
    T a;
    T b;
};

} // namespace rundiff::rules
