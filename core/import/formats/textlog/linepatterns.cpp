#include "core/import/formats/textlog/linepatterns.h"

#include "core/base/error.h"
#include "core/import/io/textfile.h"

#include <QSaveFile>
#include <QStandardPaths>

#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

constexpr const char* builtInPatternsYaml =
#include "logpatterns.inc"
    ;

std::shared_ptr<const LinePattern> parsePattern(const YAML::Node& node, bool isBuiltIn)
{
    auto pattern = std::make_shared<LinePattern>(node["match"].as<std::string>(), node["contains"].as<std::string>(""));
    pattern->hasTrailingPairs = node["pairs"].as<bool>(false);
    pattern->split = node["split"].as<std::string>("");
    const auto stepMode = node["steps"].as<std::string>("");
    pattern->stepMode = stepMode == "epochs"  ? LinePattern::StepMode::Epochs
                        : stepMode == "lines" ? LinePattern::StepMode::Lines
                                              : LinePattern::StepMode::Counters;
    for (const auto& namePair : node["rename"]) {
        pattern->renamedMetrics[namePair.first.as<std::string>()] = namePair.second.as<std::string>();
    }
    pattern->label = node["label"].as<std::string>("");
    pattern->usesMeans = node["means"].as<bool>(false);
    pattern->followsEvaluation = node["follows_evaluation"].as<bool>(false);
    pattern->isBuiltIn = isBuiltIn;
    if (node["rows"]) {
        auto rowPattern = std::make_shared<LinePattern>(node["rows"].as<std::string>());
        rowPattern->renamedMetrics = pattern->renamedMetrics;
        pattern->rowPattern = std::move(rowPattern);
        pattern->stepNames = node["step_names"].as<std::vector<std::string>>();
    }
    return pattern;
}

LinePatterns parsePatterns(const std::string& yaml, bool isBuiltIn)
{
    const YAML::Node nodes = YAML::Load(yaml);
    if (!nodes.IsNull() && !nodes.IsSequence()) {
        throw YAML::BadConversion(nodes.Mark());
    }
    LinePatterns patterns;
    std::transform(nodes.begin(), nodes.end(), std::back_inserter(patterns),
                   [&](const YAML::Node& node) { return parsePattern(node, isBuiltIn); });
    return patterns;
}

std::string readUserPatternsText()
{
    std::error_code ignoredError;
    return fs::exists(getUserPatternsFile(), ignoredError)
               ? readTextFile(getUserPatternsFile(), limits::maxSettingsMegabytes)
               : "";
}

LinePatterns parseUserPatterns(const std::string& text)
{
    try {
        const LinePatterns patterns = parsePatterns(text, false);
        std::ranges::for_each(patterns, &LinePattern::validate);
        return patterns;
    } catch (const YAML::Exception& error) {
        throw Error(defineMessage("import.invalid_patterns_file",
                                  "%1 must be a YAML list of patterns, each with a \"match\" key: %2")
                        .arg(getUserPatternsFile(), error.what()));
    } catch (const Error& error) {
        throw Error(defineMessage("import.invalid_user_pattern", "Error in the patterns file %1: %2")
                        .arg(getUserPatternsFile(), error.getMessage()));
    }
}

} // namespace

LinePattern::LinePattern(std::string expression, std::string requiredText)
    : expression(std::move(expression)), m_requiredText(std::move(requiredText))
{
}

LinePattern::~LinePattern() = default;

const re2::RE2& LinePattern::getRegex() const
{
    std::call_once(m_compileFlag, [this] {
        static const std::map<std::string, GroupRole> rolesByName{
            {"step", GroupRole::Step},       {"epoch", GroupRole::Epoch},     {"batch", GroupRole::Batch},
            {"batches", GroupRole::Batches}, {"name", GroupRole::Name},       {"value", GroupRole::Value},
            {"split", GroupRole::Split},     {"model", GroupRole::Model},     {"rank", GroupRole::Rank},
            {"pairs", GroupRole::Pairs},     {"setting", GroupRole::Setting}, {"arguments", GroupRole::Arguments},
            {"trial", GroupRole::Trial},     {"section", GroupRole::Section}};
        m_regex = std::make_unique<RE2>(expression, RE2::Quiet);
        for (const auto& [name, index] : m_regex->NamedCapturingGroups()) {
            m_groups.push_back({rolesByName.contains(name) ? rolesByName.at(name) : GroupRole::Metric, name, index});
        }
    });
    return *m_regex;
}

void LinePattern::validate() const
{
    if (!getRegex().ok()) {
        throw Error(defineMessage("import.invalid_regex", "Invalid regular expression: %1").arg(getRegex().error()));
    }
    if (rowPattern) {
        rowPattern->validate();
    } else if (m_groups.empty() && !hasTrailingPairs) {
        throw Error(
            defineMessage("import.no_named_group",
                          "The pattern has no named capture group. Capture a metric as (?<loss>\\S+), and the step as "
                          "(?<step>\\d+)."));
    }
}

bool LinePattern::matchLine(std::string_view line, std::vector<std::string_view>& matches) const
{
    if (line.find(m_requiredText) == std::string_view::npos) {
        return false;
    }
    matches.resize(std::max(0, getRegex().NumberOfCapturingGroups()) + 1);
    return getRegex().Match(line, 0, line.size(), RE2::UNANCHORED, matches.data(), static_cast<int>(matches.size()));
}

fs::path getUserPatternsFile()
{
    return fs::path(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString()) /
           "rundiff/patterns.yaml";
}

LinePatterns loadActivePatterns()
{
    static const LinePatterns builtInPatterns = parsePatterns(builtInPatternsYaml, true);
    static std::mutex mutex;
    static std::string cachedText;
    static LinePatterns cachedPatterns;
    const std::string text = readUserPatternsText();
    const std::scoped_lock lock(mutex);
    if (text != cachedText) {
        cachedPatterns = parseUserPatterns(text);
        cachedText = text;
    }
    LinePatterns patterns = cachedPatterns;
    patterns.insert(patterns.end(), builtInPatterns.begin(), builtInPatterns.end());
    return patterns;
}

void addUserPattern(const std::string& expression)
{
    LinePattern(expression).validate();
    YAML::Emitter emitter;
    emitter << YAML::BeginSeq << YAML::BeginMap << "match" << YAML::SingleQuoted << expression << YAML::EndMap
            << YAML::EndSeq;
    // Editing the text instead of the YAML tree preserves the user's comments.
    const std::string text = std::string(emitter.c_str()) + '\n' + readUserPatternsText();
    parseUserPatterns(text);
    std::error_code ignoredError;
    fs::create_directories(getUserPatternsFile().parent_path(), ignoredError);
    QSaveFile file(QString::fromStdString(getUserPatternsFile()));
    if (!file.open(QIODevice::WriteOnly) || file.write(text.data(), std::ssize(text)) < 0 || !file.commit()) {
        throw Error(defineMessage("import.write_failed", "Cannot write %1: %2")
                        .arg(getUserPatternsFile(), file.errorString().toStdString()));
    }
}

} // namespace rundiff
