#include "core/plot/heatmap.h"

#include "core/base/message.h"
#include "core/base/stringlist.h"
#include "core/base/translation.h"
#include "core/plot/traceaxis.h"
#include "core/run/fingerprintops.h"

#include <oneapi/tbb/parallel_for.h>

#include <map>

namespace rundiff {
namespace {

std::size_t getLayerIndex(PhaseFilter phase)
{
    return static_cast<std::size_t>(phase.value_or(Phase::Logging));
}

std::optional<std::string> getOwnerModule(const SiteInfo& info)
{
    return info.className.empty() || info.site.phase == Phase::Data ? std::nullopt : std::optional(info.site.module);
}

ErrorLevel computeTensorLevel(const tracing::TensorComparison& comparison)
{
    if (!comparison.isComparable) {
        return errorlevel::none;
    }
    if (comparison.distance.relativeError >= tracing::Distance::nonFiniteError) {
        return errorlevel::nonFiniteMismatch;
    }
    return comparison.isBitIdentical && comparison.distance.relativeError == 0
               ? errorlevel::bitwiseEqual
               : toErrorLevel(comparison.distance.relativeError);
}

ErrorLevel computeSummaryLevel(const FingerprintSummary& a, const FingerprintSummary& b)
{
    if (a.hash == 0 || b.hash == 0) {
        return errorlevel::none;
    }
    if ((a.nonFiniteCount > 0) != (b.nonFiniteCount > 0)) {
        return errorlevel::nonFiniteMismatch;
    }
    return a.hash == b.hash ? errorlevel::bitwiseEqual : toErrorLevel(computeRelativeDistance(a, b));
}

ErrorLevel findMaxLevel(std::span<const ErrorLevel> levels, CellRange cells)
{
    ErrorLevel maxLevel = 0;
    for (const ErrorLevel level : levels.subspan(cells.first, cells.end - cells.first)) {
        maxLevel = std::max(maxLevel, level);
    }
    return maxLevel;
}

void accumulateMaxLevels(std::span<ErrorLevel> levels, std::span<const ErrorLevel> otherLevels)
{
    std::ranges::transform(levels, otherLevels, levels.begin(),
                           [](ErrorLevel level, ErrorLevel otherLevel) { return std::max(level, otherLevel); });
}

std::string formatNameList(const std::vector<std::string>& names)
{
    constexpr std::size_t maxNameCount = 5;
    std::string list;
    for (std::size_t index = 0; index < std::min(names.size(), maxNameCount); ++index) {
        appendToList(list, names[index]);
    }
    return names.size() > maxNameCount ? translate("HeatMap", "%1 and %2 more").arg(list, names.size() - maxNameCount)
                                       : list;
}

} // namespace

HeatMap::HeatMap(std::shared_ptr<const Trace> a, std::shared_ptr<const Trace> b,
                 tracing::TraceComparison traceComparison)
    : m_a(std::move(a)),
      m_b(std::move(b)),
      m_pair(*m_a, *m_b, traceComparison.modulePairs),
      m_traceComparison(std::move(traceComparison))
{
    std::ranges::transform(m_traceComparison.omissions, std::back_inserter(m_notes), localizeMessage);
    listModules();
    if (m_traceComparison.fault && m_traceComparison.fault->kind == tracing::TraceDivergence::Kind::Tensor) {
        m_faultCell = findCell(m_traceComparison.fault->location);
    }
    measureModules();
    measureSummaries();
}

void HeatMap::listModules()
{
    // A site in both traces uses its name in B.
    std::vector<const SiteInfo*> infos(m_pair.getSiteCount());
    std::vector<std::uint32_t> order;
    std::vector<bool> isSharedSite(infos.size());
    for (std::uint32_t index = 0; index < m_b->sites.size(); ++index) {
        const std::uint32_t site = order.emplace_back(m_pair.mapSiteOfB(index));
        infos[site] = &m_b->sites[index];
        isSharedSite[site] = site < m_a->sites.size();
    }
    for (std::uint32_t site = 0; site < m_a->sites.size(); ++site) {
        if (!infos[site]) {
            infos[order.emplace_back(site)] = &m_a->sites[site];
        }
    }
    std::ranges::stable_partition(order, [&](std::uint32_t site) { return infos[site]->site.phase == Phase::Forward; });

    m_modules = {std::nullopt};
    m_rowBySite.resize(infos.size());
    std::map<std::optional<std::string>, std::int64_t> rowByModule{{std::nullopt, 0}};
    std::vector<bool> isSharedRow(infos.size() + 1);
    for (const std::uint32_t site : order) {
        // Optimizer options belong to no module, regardless of their names.
        if (infos[site]->site.role < TensorRole::Option) {
            const auto [row, isNew] = rowByModule.try_emplace(getOwnerModule(*infos[site]), getRowCount());
            if (isNew) {
                m_modules.push_back(row->first);
            }
            m_rowBySite[site] = row->second;
            isSharedRow[row->second] = isSharedRow[row->second] || isSharedSite[site];
        }
    }
    std::vector<std::string> unmatchedModules;
    for (std::int64_t row = 1; row < getRowCount(); ++row) {
        if (!isSharedRow[row]) {
            unmatchedModules.push_back(getRowLabel(row));
        }
    }
    if (!unmatchedModules.empty()) {
        m_notes.push_back(translate("HeatMap", "Modules in only one run: %1.").arg(formatNameList(unmatchedModules)));
    }
}

void HeatMap::measureModules()
{
    const std::vector<std::int64_t>& detailedSteps = m_pair.getFullTraceSteps();
    m_cellLevels.fill(std::vector<ErrorLevel>(detailedSteps.size() * m_modules.size(), errorlevel::none));
    tbb::parallel_for(std::size_t{0}, detailedSteps.size(), [&](std::size_t index) {
        for (const tracing::TensorComparison& comparison : m_pair.readStep(detailedSteps[index]).tensors) {
            const ErrorLevel level = computeTensorLevel(comparison);
            const auto updateRow = [&](std::int64_t row) {
                for (const std::size_t layer : {getLayerIndex(comparison.getPhase()), getLayerIndex({})}) {
                    ErrorLevel& cell = m_cellLevels.at(layer)[index * m_modules.size() + row];
                    cell = std::max(cell, level);
                }
            };
            updateRow(getRow(comparison));
            if (m_faultCell && m_faultCell->step == detailedSteps[index] && belongsToCell(comparison, *m_faultCell)) {
                updateRow(m_faultCell->row);
            }
        }
    });
}

void HeatMap::measureSummaries()
{
    m_summaryLevels.fill(std::vector<ErrorLevel>(getStepCount(), errorlevel::none));
    const tracing::StepTensors firstStep = isDetailed(0) ? m_pair.readStep(0) : tracing::StepTensors();
    std::vector<std::string> incomparablePhases;
    for (auto layer = getLayerIndex(Phase::Data); layer <= getLayerIndex(Phase::Eval); ++layer) {
        const auto phase = static_cast<Phase>(layer);
        if (isDetailed(0) && !m_pair.areSummariesComparable(phase, firstStep)) {
            if (std::ranges::any_of(m_b->steps,
                                    [&](const StepSummary& step) { return step.getPhase(phase).hash != 0; })) {
                incomparablePhases.emplace_back(getPhaseLabel(phase));
            }
            continue;
        }
        tbb::parallel_for(std::int64_t{0}, getStepCount(), [&](std::int64_t step) {
            m_summaryLevels.at(layer)[step] =
                computeSummaryLevel(m_a->steps[step].getPhase(phase), m_b->steps[step].getPhase(phase));
        });
        accumulateMaxLevels(m_summaryLevels.back(), m_summaryLevels.at(layer));
    }
    if (!incomparablePhases.empty()) {
        m_notes.push_back(
            translate("HeatMap", "The per-phase summaries of the two runs cover different tensors in: %1.")
                .arg(formatNameList(incomparablePhases)));
    }
    if (m_a->steps.size() != m_b->steps.size()) {
        m_notes.push_back(translate("HeatMap", "Only one run continues after step %1.").arg(getStepCount() - 1));
    }
}

bool HeatMap::isDetailed(std::int64_t step) const
{
    return !findColumnRange({step, step + 1}).empty();
}

std::optional<std::string> HeatMap::getRowModule(std::int64_t row) const
{
    return row == HeatCell::wholeModel ? std::nullopt : m_modules.at(row);
}

std::string HeatMap::getRowLabel(std::int64_t row) const
{
    if (const auto module = getRowModule(row)) {
        return module->empty() ? translate("HeatMap", "root module").str() : *module;
    }
    return (row == HeatCell::wholeModel ? translate("HeatMap", "whole model") : translate("HeatMap", "data and loss"))
        .str();
}

std::int64_t HeatMap::getRow(const tracing::TensorComparison& comparison) const
{
    return m_rowBySite[comparison.siteIndex];
}

bool HeatMap::belongsToCell(const tracing::TensorComparison& comparison, HeatCell cell) const
{
    return getRow(comparison) == cell.row || (cell == m_faultCell && cell.row != HeatCell::wholeModel &&
                                              comparison.getSiteInfo().site == m_traceComparison.fault->site.site);
}

std::optional<HeatCell> HeatMap::findCell(const DivergencePoint& point) const
{
    if (!isInTrace(point) || point.step < 0 || point.step >= getStepCount()) {
        return std::nullopt;
    }
    // An update without a module name covers several modules.
    const bool hasRow = isDetailed(point.step) && (point.module || point.phase == Phase::Data);
    const auto row = std::ranges::find(m_modules, point.module);
    return HeatCell{point.step, hasRow && row != m_modules.end() ? row - m_modules.begin() : HeatCell::wholeModel};
}

CellRange HeatMap::findColumnRange(CellRange steps) const
{
    const std::vector<std::int64_t>& detailedSteps = m_pair.getFullTraceSteps();
    return {std::ranges::lower_bound(detailedSteps, steps.first) - detailedSteps.begin(),
            std::ranges::lower_bound(detailedSteps, steps.end) - detailedSteps.begin()};
}

std::span<const ErrorLevel> HeatMap::getColumnLevels(std::int64_t index, PhaseFilter phase) const
{
    return std::span(m_cellLevels.at(getLayerIndex(phase))).subspan(index * getRowCount(), getRowCount());
}

ErrorLevel HeatMap::getLevel(HeatCell cell, PhaseFilter phase) const
{
    if (cell.row == HeatCell::wholeModel) {
        return m_summaryLevels.at(getLayerIndex(phase)).at(cell.step);
    }
    const CellRange columns = findColumnRange({cell.step, cell.step + 1});
    return columns.empty() ? errorlevel::summaryOnly : getColumnLevels(columns.first, phase)[cell.row];
}

std::vector<ErrorLevel> HeatMap::rasterize(std::span<const CellRange> steps, std::span<const CellRange> rows,
                                           PhaseFilter phase) const
{
    std::vector<ErrorLevel> pixels(steps.size() * rows.size(), errorlevel::none);
    std::vector<ErrorLevel> mergedLevels(m_modules.size());
    for (std::size_t x = 0; x < steps.size(); ++x) {
        if (steps[x].empty()) {
            continue;
        }
        std::ranges::fill(mergedLevels, errorlevel::summaryOnly);
        for (auto [index, end] = findColumnRange(steps[x]); index < end; ++index) {
            accumulateMaxLevels(mergedLevels, getColumnLevels(index, phase));
        }
        for (std::size_t y = 0; y < rows.size(); ++y) {
            pixels[y * steps.size() + x] = rows[y].empty() ? errorlevel::none : findMaxLevel(mergedLevels, rows[y]);
        }
    }
    return pixels;
}

std::vector<ErrorLevel> HeatMap::rasterizeWholeModel(std::span<const CellRange> steps, PhaseFilter phase) const
{
    std::vector<ErrorLevel> pixels(steps.size());
    std::ranges::transform(steps, pixels.begin(), [&](CellRange cells) {
        return std::max(errorlevel::none, findMaxLevel(m_summaryLevels.at(getLayerIndex(phase)), cells));
    });
    return pixels;
}

HeatCell HeatMap::findMaxErrorCell(CellRange steps, CellRange rows, PhaseFilter phase) const
{
    HeatCell maxCell{steps.first, rows.first};
    ErrorLevel maxLevel = getLevel(maxCell, phase);
    for (std::int64_t step = steps.first; step < steps.end; ++step) {
        const bool hasLevels = rows.first == HeatCell::wholeModel || isDetailed(step);
        for (std::int64_t row = rows.first; hasLevels && row < rows.end; ++row) {
            if (const ErrorLevel level = getLevel({step, row}, phase); level > maxLevel) {
                maxCell = {step, row};
                maxLevel = level;
            }
        }
    }
    return maxCell;
}

} // namespace rundiff
