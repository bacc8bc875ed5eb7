// The module that a divergence is blamed on, the modules around it, and what both runs recorded about them as text.
#pragma once

#include "core/compare/trace/tracecomparison.h"
#include "core/compare/trace/tracepair.h"
#include "core/diagnose/side.h"

#include <map>
#include <tuple>

namespace rundiff::rules {

/// The Code slots with this prefix are whole files: the script and its local modules.
constexpr std::string_view scriptSlotPrefix = "script:";

/// All module names are B's. The traces must outlive this object.
class BlamedScope {
public:
    /// By slot. An unknown or constantly changing value is omitted.
    using SlotTexts = std::map<std::string, std::string_view>;

    BlamedScope(const tracing::TracePair& pair, const tracing::TraceDivergence& divergence);

    /// Empty if the blamed code is outside all modules, as an optimizer is.
    const std::optional<std::string>& getModule() const { return m_module; }
    /// The submodules whose results are not compared, so that their faults appear in the blamed module.
    const std::vector<std::string>& getHiddenSubmodules() const { return m_hiddenSubmodules; }
    /// The innermost first.
    const std::vector<std::string>& getCallers() const { return m_callers; }

    /// The texts at the divergent step. For Phase::Forward, those of the evaluation if the divergence is in one.
    const SlotTexts& getTexts(Side side, TensorRole role, const std::string& module,
                              Phase phase = Phase::Forward) const;
    /// The text of the blamed module, or else of its nearest caller; empty if none has one.
    std::string_view getInheritedText(Side side, TensorRole role, const std::string& slot) const;
    /// The Code texts of whole files.
    const SlotTexts& getScriptTexts(Side side) const { return selectSide(m_runs, side).scriptTexts; }
    /// The name that the run `side` has for `module`.
    const std::string& mapModuleName(Side side, const std::string& module) const;
    /// Empty if the run has no such module.
    std::string getClassName(Side side, const std::string& module) const;
    /// Whether both runs recorded the code of `module`, and all of it is equal.
    bool hasEqualCode(const std::string& module) const;

private:
    struct RunTexts {
        std::map<std::tuple<Phase, TensorRole, std::string>, SlotTexts> texts;
        SlotTexts scriptTexts;
        std::map<std::string, std::string> classNames;
    };

    static RunTexts collectRunTexts(const Trace& trace, const DivergencePoint& location);
    void collectHiddenSubmodules(const tracing::TracePair& pair);
    void collectCallers(const Trace& trace);

    PerSide<RunTexts> m_runs;
    std::map<std::string, std::string> m_moduleNamesInA;
    std::optional<std::string> m_module;
    std::vector<std::string> m_hiddenSubmodules;
    std::vector<std::string> m_callers;
};

} // namespace rundiff::rules
