// One round of a replay: a reference pass of A, and the passes that follow its tensors.
#pragma once

#include "core/replay/classifier.h"
#include "core/replay/passrunner.h"

namespace rundiff::replay {

struct RoundSpec {
    std::int64_t step = 0;
    ModuleSelection selection;
    /// See ClassifierOptions.
    std::vector<std::string> regions;
    bool disablesCompilation = false;
};

class Round {
public:
    /// Runs the passes. Throws Error if a side cannot be replayed as it was recorded.
    Round(PassRunner& runner, const ReplayPlan& plan, const RoundSpec& spec);
    Round(const Round&) = delete;
    Round& operator=(const Round&) = delete;
    ~Round() { removeTensors(); }

    /// Sets the operators of the faults, with two more passes for each kind of fault. If `reproducerDirectory` is set,
    /// writes the first fault's reproducer into it, and returns whether that succeeded.
    bool locateFaults(const std::filesystem::path& reproducerDirectory);
    void removeTensors();

    const RoundResults& getResults() const { return m_results; }

    std::vector<ClassifiedFinding> findings;
    std::vector<Message> omissions;
    std::vector<Message> notes;

private:
    PassSpec makePassSpec(bool isB, bool forcesFp32);
    PassResult runRequiredPass(const PassSpec& spec);
    std::optional<PassResult> runOptionalPass(const PassSpec& spec);
    void runFp32Passes();
    void collectOmissions();
    bool locateFaultsOfKind(FindingKind kind, const ClassifiedFinding* reproduced,
                            const std::filesystem::path& reproducerDirectory);

    PassRunner& m_runner;
    const ReplayPlan& m_plan;
    RoundSpec m_spec;
    /// The first is the reference's.
    std::vector<std::filesystem::path> m_directories;
    /// Of the fp32 pass that stored its tensors.
    std::filesystem::path m_fp32Directory;
    RoundResults m_results;
};

} // namespace rundiff::replay
