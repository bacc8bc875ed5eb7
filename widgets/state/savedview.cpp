#include "widgets/state/savedview.h"

#include <QSaveFile>
#include <nlohmann/json.hpp>

#include <concepts>
#include <fstream>

namespace nlohmann {

template <>
struct adl_serializer<std::optional<rundiff::Range>> {
    static void to_json(json& out, const std::optional<rundiff::Range>& range)
    {
        out = range ? json{range->lo, range->hi} : json();
    }

    static void from_json(const json& in, std::optional<rundiff::Range>& range)
    {
        range = in.is_null() ? std::nullopt : std::optional(rundiff::Range{in.at(0), in.at(1)});
    }
};

} // namespace nlohmann

namespace rundiff {

NLOHMANN_JSON_SERIALIZE_ENUM(XAxis, {{XAxis::Step, "step"},
                                     {XAxis::Epoch, "epoch"},
                                     {XAxis::Samples, "samples"},
                                     {XAxis::WallTime, "wall_time"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, lo, hi)

namespace {

// Each overload of visitFields() maps the keys of window.json to the members of one type.
void visitFields(ChartOptions& options, const auto& visit)
{
    visit("axis", options.axis);
    visit("smoothing", options.smoothing);
    visit("logX", options.logX);
    visit("logY", options.logY);
    visit("ignoreOutliers", options.ignoreOutliers);
    visit("showGap", options.showDifference);
}

void visitFields(ChartViewState& view, const auto& visit)
{
    visit("options", view.options);
    visit("zoom", view.zoom);
    visit("zoomedOn", view.zoomChart);
    visit("heights", view.yRanges);
    visit("pinned", view.pinnedCharts);
    visit("maximised", view.maximizedChart);
    visit("filter", view.filter);
}

void visitFields(Selection& selection, const auto& visit)
{
    visit("shown", selection.shownIds);
    visit("baseline", selection.baselineId);
    visit("compared", selection.comparedId);
    visit("grouped", selection.groupsSeeds);
    visit("pairs", selection.pairs);
    visit("colours", selection.colorSlots);
}

void visitFields(SavedView& view, const auto& visit)
{
    visit("selection", view.selection);
    visit("charts", view.charts);
}

template <typename T>
constexpr bool isViewSection = std::same_as<T, ChartOptions> || std::same_as<T, ChartViewState> ||
                               std::same_as<T, Selection> || std::same_as<T, SavedView>;

template <typename T>
nlohmann::json serializeViewField(T& field)
{
    if constexpr (isViewSection<T>) {
        nlohmann::json object;
        visitFields(field, [&](const char* key, auto& member) { object[key] = serializeViewField(member); });
        return object;
    } else {
        return field;
    }
}

/// A member whose key is missing keeps its value.
template <typename T>
void parseViewField(const nlohmann::json& json, T& field)
{
    if constexpr (isViewSection<T>) {
        visitFields(field, [&](const char* key, auto& member) {
            if (json.contains(key)) {
                parseViewField(json.at(key), member);
            }
        });
    } else {
        field = json.get<T>();
    }
}

std::filesystem::path getViewFilePath(const Workspace& workspace)
{
    return workspace.getDirectory() / "window.json";
}

} // namespace

SavedView loadView(const Workspace& workspace)
{
    try {
        SavedView view;
        parseViewField(nlohmann::json::parse(std::ifstream(getViewFilePath(workspace))), view);
        return view;
    } catch (const nlohmann::json::exception&) {
        return {};
    }
}

void saveView(const Workspace& workspace, SavedView view)
{
    // Write errors are ignored, so that a read-only workspace can be viewed.
    QSaveFile file(QString::fromStdString(getViewFilePath(workspace)));
    if (file.open(QIODevice::WriteOnly)) {
        file.write(serializeViewField(view).dump(1, ' ', false, nlohmann::json::error_handler_t::replace).c_str());
        file.commit();
    }
}

} // namespace rundiff
