// The settings, packages and hardware of the two compared runs side by side, differences first.
#pragma once

#include "widgets/state/runselection.h"

#include <QTreeView>

class QStandardItemModel;

namespace rundiff {

class DifferencesPane : public QTreeView {
    Q_OBJECT

public:
    explicit DifferencesPane(const RunSelection& runSelection);

private:
    void showDifferences(const RunInfo& a, const RunInfo& b);

    QStandardItemModel* m_model;
    /// Avoids rebuilding the model when only a live run's points change.
    std::vector<std::tuple<std::string, Properties, Properties, Properties>> m_shownMetadata;
};

} // namespace rundiff
