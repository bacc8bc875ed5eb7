#include "core/diagnose/trace/leastsquares.h"

#define BOOST_UBLAS_NDEBUG
#include <boost/numeric/ublas/lu.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rundiff::rules {
namespace {

double computeDotProduct(const SketchVector& a, const SketchVector& b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

} // namespace

LinearFit fitLeastSquares(const SketchVector& target, std::span<const SketchVector> regressors)
{
    namespace ublas = boost::numeric::ublas;
    const std::size_t regressorCount = regressors.size();
    const auto nonZeroCount =
        static_cast<std::size_t>(std::ranges::count_if(target, [](double component) { return component != 0; }));
    LinearFit result{std::vector<double>(regressorCount)};
    if (nonZeroCount < 2 * regressorCount + 2) {
        return result;
    }
    ublas::matrix<double> gramMatrix(regressorCount, regressorCount);
    ublas::vector<double> weights(regressorCount);
    for (std::size_t row = 0; row < regressorCount; ++row) {
        weights(row) = computeDotProduct(regressors[row], target);
        for (std::size_t column = 0; column < regressorCount; ++column) {
            gramMatrix(row, column) = computeDotProduct(regressors[row], regressors[column]);
        }
    }
    ublas::permutation_matrix<std::size_t> pivots(regressorCount);
    if (ublas::lu_factorize(gramMatrix, pivots) != 0) {
        return result;
    }
    ublas::lu_substitute(gramMatrix, pivots, weights);
    SketchVector residual = target;
    for (std::size_t regressor = 0; regressor < regressorCount; ++regressor) {
        result.weights[regressor] = weights(regressor);
        addScaledSketch(residual, regressors[regressor], -weights(regressor));
    }
    const double relativeResidual =
        std::sqrt(computeDotProduct(residual, residual) / computeDotProduct(target, target));
    result.relativeResidual = std::isfinite(relativeResidual) ? relativeResidual : 1;
    return result;
}

LinearFit fitLeastSquares(const SketchVector& target, const SketchVector& regressor)
{
    return fitLeastSquares(target, {&regressor, 1});
}

} // namespace rundiff::rules
