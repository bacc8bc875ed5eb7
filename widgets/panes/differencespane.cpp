#include "widgets/panes/differencespane.h"

#include "core/compare/config/configdiff.h"
#include "core/settings/settings.h"
#include "widgets/plaintext.h"
#include "widgets/theme.h"

#include <QHeaderView>
#include <QStandardItemModel>

#include <set>

namespace rundiff {
namespace {

QStandardItem* makeTextItem(const QString& text)
{
    auto* item = new QStandardItem(text.simplified());
    item->setToolTip(toRichText(text));
    return item;
}

QList<QStandardItem*> makeDifferenceRow(const std::string& key, const Value& a, const Value& b)
{
    const auto makeValueItem = [](const Value& value) {
        return makeTextItem(value == Value() ? "—" : toQString(toString(value)));
    };
    return {makeTextItem(toQString(key)), makeValueItem(a), makeValueItem(b)};
}

} // namespace

DifferencesPane::DifferencesPane(const RunSelection& runSelection) : m_model(new QStandardItemModel(0, 3, this))
{
    setObjectName("differences");
    setAccessibleName(tr("Differences"));
    m_model->setHorizontalHeaderItem(0, makeTextItem({}));
    setModel(m_model);
    setEditTriggers(NoEditTriggers);
    setIndentation(10);
    setUniformRowHeights(true);
    setTextElideMode(Qt::ElideMiddle);
    header()->setTextElideMode(Qt::ElideMiddle);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::Stretch);
    header()->setSectionResizeMode(0, QHeaderView::Interactive);
    header()->resizeSection(0, 140);
    const auto updateDifferences = [this, &runSelection] {
        const RunInfo emptyInfo;
        showDifferences(runSelection.getBaseline() ? runSelection.getBaseline()->getInfo() : emptyInfo,
                        runSelection.getComparedRun() ? runSelection.getComparedRun()->getInfo() : emptyInfo);
    };
    connect(&runSelection, &RunSelection::changed, this, updateDifferences);
    updateDifferences();
}

void DifferencesPane::showDifferences(const RunInfo& a, const RunInfo& b)
{
    const decltype(m_shownMetadata) metadata{{a.name, a.settings, a.packages, a.hardware},
                                             {b.name, b.settings, b.packages, b.hardware}};
    if (metadata == std::exchange(m_shownMetadata, metadata)) {
        return;
    }
    m_model->setRowCount(0);
    m_model->setHorizontalHeaderItem(1, makeTextItem(toQString(a.name)));
    m_model->setHorizontalHeaderItem(2, makeTextItem(toQString(b.name)));
    setColumnHidden(2, b.id.empty());
    const std::vector<Difference> differences = findDifferences(a, b);
    auto* changedSection = new QStandardItem(differences.empty() ? tr("No known difference") : tr("Changed"));
    auto* unlikelySection = new QStandardItem(tr("Changed, but unlikely to matter"));
    auto* incidentalSection = new QStandardItem(tr("Changed paths, hosts and timestamps"));
    std::set<std::pair<DifferenceKind, std::string>> differingKeys;
    for (const Difference& difference : differences) {
        differingKeys.emplace(difference.kind, difference.key);
        QStandardItem* section = difference.relevance == Relevance::Unlikely ? unlikelySection : changedSection;
        (difference.relevance == Relevance::Incidental ? incidentalSection : section)
            ->appendRow(makeDifferenceRow(difference.key, difference.a, difference.b));
    }
    QList sections{changedSection, unlikelySection, incidentalSection};
    for (const auto& [kind, title, member] : {std::tuple{DifferenceKind::Setting, tr("Settings"), &RunInfo::settings},
                                              {DifferenceKind::Package, tr("Packages"), &RunInfo::packages},
                                              {DifferenceKind::Hardware, tr("Hardware"), &RunInfo::hardware}}) {
        sections << new QStandardItem(title);
        for (const auto& [key, value] : mergeSettings(a.*member, b.*member)) {
            if (!differingKeys.contains({kind, key})) {
                sections.back()->appendRow(
                    makeDifferenceRow(key, getSettingOrNull(a.*member, key), getSettingOrNull(b.*member, key)));
            }
        }
    }
    for (QStandardItem* section : sections) {
        section->setFont(makeBoldFont());
        m_model->appendRow(section);
        setFirstColumnSpanned(section->row(), {}, true);
        setRowHidden(section->row(), {},
                     !section->hasChildren() && (section != changedSection || b.id.empty() || !differences.empty()));
    }
    expandAll();
    constexpr int maxExpandedRowCount = 8;
    setExpanded(unlikelySection->index(), unlikelySection->rowCount() <= maxExpandedRowCount);
    collapse(incidentalSection->index());
}

} // namespace rundiff
