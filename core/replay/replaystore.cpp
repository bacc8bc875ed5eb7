#include "core/replay/replaystore.h"

#include "core/base/error.h"
#include "core/store/filenames.h"
#include "core/store/messagejson.h"
#include "core/store/privatestore.h"
#include "core/store/rawfile.h"

#include <QSaveFile>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

namespace rundiff::replay {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AxisProfile, kind, size, errors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OperatorLocation, name, location, text)
// The enums are stored by value, so a new enumerator needs a new `storeVersion`.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, unresolvedReason, phase, className, isRegion, boundary,
                                   boundaryModule, slot, error, isBLessPrecise, isPaddingOnly, axes, differingArguments,
                                   dropoutProbabilities)

namespace {

constexpr int storeVersion = 1;
constexpr messagejson::Keys omissionKeys{"omissions", "omission_details"};
constexpr messagejson::Keys noteKeys{"notes", "note_details"};

std::filesystem::path getResultPath(const Workspace& workspace, const RunInfo& a, const RunInfo& b)
{
    return PrivateStore(workspace.getDirectory()).getDirectory() / b.id / ("replay-" + a.id + ".json");
}

/// An id stays the same when a directory of journals is imported again.
nlohmann::json makeSignature(const RunInfo& a, const RunInfo& b)
{
    return {storeVersion, a.sourceSignature, a.creationTime, b.sourceSignature, b.creationTime};
}

/// Calls visit(key, member) for each optional member of `finding`.
void visitOptionalMembers(auto& finding, const auto& visit)
{
    visit("module", finding.module);
    visit("nativeError", finding.nativeError);
    visit("fp32Error", finding.fp32Error);
    visit("precisionErrorA", finding.precisionErrorA);
    visit("precisionErrorB", finding.precisionErrorB);
    visit("factor", finding.factor);
    visit("operatorA", finding.operatorA);
    visit("operatorB", finding.operatorB);
    visit("inPlaceCallee", finding.inPlaceCallee);
    visit("moduleInA", finding.moduleInA);
}

nlohmann::json serializeStep(const StepResult& step)
{
    nlohmann::json document{{"step", step.step}, {"moduleCount", step.moduleCount}, {"findings", step.findings}};
    if (step.selectedModule) {
        document["selectedModule"] = *step.selectedModule;
    }
    for (std::size_t index = 0; index < step.findings.size(); ++index) {
        visitOptionalMembers(step.findings[index], [&](const char* key, const auto& member) {
            if (member) {
                document["findings"][index][key] = *member;
            }
        });
    }
    messagejson::writeMessages(document, omissionKeys, step.omissions);
    messagejson::writeMessages(document, noteKeys, step.notes);
    return document;
}

StepResult parseStep(const nlohmann::json& document)
{
    StepResult step{.step = document.at("step"),
                    .moduleCount = document.at("moduleCount"),
                    .omissions = messagejson::readMessages(document, omissionKeys),
                    .notes = messagejson::readMessages(document, noteKeys)};
    if (document.contains("selectedModule")) {
        step.selectedModule = document.at("selectedModule");
    }
    for (const nlohmann::json& object : document.at("findings")) {
        visitOptionalMembers(step.findings.emplace_back(object.get<Finding>()), [&](const char* key, auto& member) {
            if (object.contains(key)) {
                member = object.at(key).get<std::remove_cvref_t<decltype(*member)>>();
            }
        });
    }
    return step;
}

/// A damaged or outdated file counts as no replay, which can only leave a verdict less decided.
std::optional<ReplayResult> readResult(const Workspace& workspace, const RunInfo& a, const RunInfo& b)
{
    std::ifstream input(getResultPath(workspace, a, b));
    if (!input || !filenames::isId(a.id) || !filenames::isId(b.id)) {
        return std::nullopt;
    }
    try {
        const nlohmann::json document = nlohmann::json::parse(input);
        ReplayResult result;
        std::ranges::transform(document.at("steps"), std::back_inserter(result.steps), parseStep);
        return document.at("signature") == makeSignature(a, b) ? std::optional(std::move(result)) : std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void swapSides(Finding& finding)
{
    std::swap(finding.module, finding.moduleInA);
    std::swap(finding.precisionErrorA, finding.precisionErrorB);
    std::swap(finding.operatorA, finding.operatorB);
    std::swap(finding.dropoutProbabilities[0], finding.dropoutProbabilities[1]);
    finding.isBLessPrecise = !finding.isBLessPrecise;
    finding.factor = finding.factor.value_or(0) != 0 ? std::optional(1 / *finding.factor) : std::nullopt;
}

} // namespace

std::shared_ptr<const ReplayResult> loadReplayResult(const Workspace& workspace, const RunInfo& a, const RunInfo& b)
{
    std::optional<ReplayResult> result = readResult(workspace, a, b);
    if (!result) {
        result = readResult(workspace, b, a); // NOLINT(readability-suspicious-call-argument)
        for (StepResult& step : result ? std::span(result->steps) : std::span<StepResult>()) {
            std::ranges::for_each(step.findings, swapSides);
        }
    }
    return result ? std::make_shared<const ReplayResult>(*std::move(result)) : nullptr;
}

std::shared_ptr<const ReplayResult> saveReplayResult(const Workspace& workspace, const RunInfo& a, const RunInfo& b,
                                                     ReplayResult result)
{
    const auto getKey = [](const StepResult& step) { return std::pair(step.step, step.selectedModule); };
    ReplayResult storedResult = readResult(workspace, a, b).value_or(ReplayResult());
    for (StepResult& step : storedResult.steps) {
        if (std::ranges::count(result.steps, getKey(step), getKey) == 0) {
            result.steps.push_back(std::move(step));
        }
    }
    std::ranges::sort(result.steps, {}, getKey);
    nlohmann::json document{{"signature", makeSignature(a, b)}};
    std::ranges::transform(result.steps, std::back_inserter(document["steps"]), serializeStep);
    const std::filesystem::path file = getResultPath(workspace, a, b);
    makePrivateDirectory(file.parent_path());
    const std::string text = document.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    if (QSaveFile output(QString::fromStdString(file));
        !output.open(QIODevice::WriteOnly) || output.write(text.data(), std::ssize(text)) < 0 || !output.commit()) {
        throw Error(
            defineMessage("store.write_failed", "Cannot write %1: %2").arg(file, output.errorString().toStdString()));
    }
    return std::make_shared<const ReplayResult>(std::move(result));
}

} // namespace rundiff::replay
