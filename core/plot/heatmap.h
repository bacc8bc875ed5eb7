// The relative distance between two traced runs per module and step, independent of zoom.
#pragma once

#include "core/compare/trace/tracecomparison.h"
#include "core/compare/trace/tracepair.h"
#include "core/plot/heatscale.h"

namespace rundiff {

struct HeatCell {
    /// The row of the per-phase summaries, which every step has.
    static constexpr std::int64_t wholeModel = -1;

    std::int64_t step = 0;
    std::int64_t row = wholeModel;

    bool operator==(const HeatCell&) const = default;
};

/// If unset, a cell shows the largest distance over all phases.
using PhaseFilter = std::optional<Phase>;

class HeatMap {
public:
    /// Reads every step of both traces. `traceComparison` is the result of comparing them.
    HeatMap(std::shared_ptr<const Trace> a, std::shared_ptr<const Trace> b, tracing::TraceComparison traceComparison);

    const tracing::TracePair& getTracePair() const { return m_pair; }
    const tracing::TraceComparison& getTraceComparison() const { return m_traceComparison; }
    std::int64_t getStepCount() const { return m_pair.getStepCount(); }
    std::int64_t getRowCount() const { return std::ssize(m_modules); }
    bool isDetailed(std::int64_t step) const;

    /// Modules are in call order. Row 0 holds the tensors that belong to no module.
    std::string getRowLabel(std::int64_t row) const;
    /// Returns nullopt for a row that is not a module.
    std::optional<std::string> getRowModule(std::int64_t row) const;
    /// A tensor belongs to its module's cell. The first diverging tensor also belongs to the cell of its producer
    /// module.
    bool belongsToCell(const tracing::TensorComparison& comparison, HeatCell cell) const;
    /// Returns nullopt if `point` is not in the trace, and the whole-model cell if it has no module or no full trace.
    std::optional<HeatCell> findCell(const DivergencePoint& point) const;
    /// One localized sentence for each kind of data that the map omits.
    const std::vector<std::string>& getNotes() const { return m_notes; }

    ErrorLevel getLevel(HeatCell cell, PhaseFilter phase) const;
    /// Returns one pixel per element of `rows` and `steps`, in row-major order, with the maximum level of its cells.
    std::vector<ErrorLevel> rasterize(std::span<const CellRange> steps, std::span<const CellRange> rows,
                                      PhaseFilter phase) const;
    std::vector<ErrorLevel> rasterizeWholeModel(std::span<const CellRange> steps, PhaseFilter phase) const;
    /// Returns the first cell with the maximum level. Neither range may be empty.
    HeatCell findMaxErrorCell(CellRange steps, CellRange rows, PhaseFilter phase) const;

private:
    /// One layer per phase. The index of Phase::Logging holds the maximum over all phases.
    static constexpr std::size_t layerCount = static_cast<std::size_t>(Phase::Logging) + 1;

    void listModules();
    void measureModules();
    void measureSummaries();
    std::int64_t getRow(const tracing::TensorComparison& comparison) const;
    /// Converts `steps` to indices into the fully traced steps.
    CellRange findColumnRange(CellRange steps) const;
    std::span<const ErrorLevel> getColumnLevels(std::int64_t index, PhaseFilter phase) const;

    std::shared_ptr<const Trace> m_a;
    std::shared_ptr<const Trace> m_b;
    tracing::TracePair m_pair;
    tracing::TraceComparison m_traceComparison;
    std::vector<std::optional<std::string>> m_modules;
    /// Indexed by TensorComparison::site.
    std::vector<std::int64_t> m_rowBySite;
    std::optional<HeatCell> m_faultCell;
    /// Indexed by fully traced step, then by row.
    std::array<std::vector<ErrorLevel>, layerCount> m_cellLevels;
    /// Indexed by step.
    std::array<std::vector<ErrorLevel>, layerCount> m_summaryLevels;
    std::vector<std::string> m_notes;
};

} // namespace rundiff
