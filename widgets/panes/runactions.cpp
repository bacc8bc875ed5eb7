#include "widgets/panes/runactions.h"

#include "widgets/actions.h"
#include "widgets/dialogs/prompts.h"
#include "widgets/plaintext.h"

#include <QTreeView>
#include <QUndoStack>

namespace rundiff {
namespace {

using RunIds = std::vector<std::string>;

class DeleteRunsCommand : public QUndoCommand {
public:
    DeleteRunsCommand(WorkspaceModel& workspaceModel, RunIds ids)
        : m_workspaceModel(workspaceModel), m_ids(std::move(ids))
    {
        setText(RunsPane::tr("Delete %n Run(s)", nullptr, static_cast<int>(m_ids.size())));
    }

    void redo() override { applyToRuns(&Workspace::removeRun); }
    void undo() override { applyToRuns(&Workspace::restoreRun); }

private:
    template <typename Change>
    void applyToRuns(Change change)
    {
        for (const std::string& id : m_ids) {
            m_workspaceModel.modifyWorkspace([id, change](const Workspace& workspace) { (workspace.*change)(id); });
        }
    }

    WorkspaceModel& m_workspaceModel;
    RunIds m_ids;
};

struct RunActionBuilder {
    RunsPane& pane;
    AppController& controller;

    /// The action is enabled while runs are selected. A shortcut without modifiers is active only in the table.
    void addAction(const char* name, const QString& text, QKeyCombination keys,
                   const std::function<void(const RunIds&)>& callback) const
    {
        QTreeView& table = pane.getTable();
        const auto scope = keys.keyboardModifiers() == Qt::NoModifier ? Qt::WidgetShortcut : Qt::WindowShortcut;
        QAction* action = makeAction(
            &table, name, text, keys.key() == Qt::Key_unknown ? QKeySequence() : keys,
            [&pane = pane, callback] {
                if (const RunIds ids = pane.getSelectedRunIds(); !ids.empty()) {
                    callback(ids);
                }
            },
            scope);
        const auto updateEnabled = [action, &table] { action->setEnabled(table.selectionModel()->hasSelection()); };
        QObject::connect(table.selectionModel(), &QItemSelectionModel::selectionChanged, action, updateEnabled);
        QObject::connect(table.model(), &QAbstractItemModel::modelReset, action, updateEnabled);
        updateEnabled();
    }

    void addSeparator() const { pane.getTable().addAction(QString())->setSeparator(true); }
};

void addVisibilityActions(const RunActionBuilder& builder)
{
    AppController& controller = builder.controller;
    builder.addAction("toggleShown", RunsPane::tr("&Show or Hide"), Qt::Key_Space, [&controller](const RunIds& ids) {
        const bool isShown = controller.runSelection.getPlottedRuns().findLine(ids.front());
        controller.runSelection.editSelection([&](Selection& selection) { selection.setShown(ids, !isShown); });
    });
    builder.addAction("showOnly", RunsPane::tr("Show &Only These"), Qt::Key_Return, [&controller](const RunIds& ids) {
        controller.runSelection.editSelection([&](Selection& selection) { selection.shownIds = ids; });
    });
    builder.addAction("baseline", RunsPane::tr("Make &Baseline"), Qt::CTRL | Qt::Key_B,
                      [&controller](const RunIds& ids) { controller.setBaseline(ids.front()); });
}

void addAnnotationActions(const RunActionBuilder& builder)
{
    auto& [pane, controller] = builder;
    builder.addAction("rename", RunsPane::tr("Re&name"), Qt::Key_F2, [&pane](const RunIds&) {
        pane.getTable().edit(pane.getTable().currentIndex().siblingAtColumn(RunsModel::Name));
    });
    builder.addAction("notes", RunsPane::tr("Not&es…"), Qt::CTRL | Qt::Key_E, [&pane, &controller](const RunIds& ids) {
        const RunInfo& run = controller.workspaceModel.findRun(ids.front())->getInfo();
        promptMultilineText(
            &pane, RunsPane::tr("Notes"), toQString(run.name), toQString(run.annotations.notes),
            [&controller, id = run.id](const QString& text) {
                controller.workspaceModel.annotateRuns(
                    {id}, [notes = text.toStdString()](Annotations& annotations) { annotations.notes = notes; });
            });
    });
    const auto setColor = [&controller](const RunIds& ids, const QString& color) {
        controller.workspaceModel.annotateRuns(
            ids, [name = color.toStdString()](Annotations& annotations) { annotations.color = name; });
    };
    builder.addAction(
        "colour", RunsPane::tr("&Color…"), Qt::CTRL | Qt::Key_K, [&pane, &controller, setColor](const RunIds& ids) {
            const PlottedRuns::Entry* line = controller.runSelection.getPlottedRuns().findLine(ids.front());
            promptColor(&pane, line ? QColor::fromRgb(line->style.color) : Qt::gray, std::bind_front(setColor, ids));
        });
    builder.addAction("automaticColour", RunsPane::tr("&Automatic Color"), {},
                      [setColor](const RunIds& ids) { setColor(ids, {}); });
}

void addGroupActions(const RunActionBuilder& builder)
{
    auto& [pane, controller] = builder;
    const auto setGroup = [&controller](const RunIds& ids, const std::optional<std::string>& group) {
        controller.workspaceModel.annotateRuns(ids, [group](Annotations& annotations) { annotations.group = group; });
    };
    builder.addAction(
        "group", RunsPane::tr("Add to &Group…"), Qt::CTRL | Qt::Key_G,
        [&pane, &controller, setGroup](const RunIds& ids) {
            QStringList names{RunsPane::tr("new group")};
            for (const auto& [id, name] : controller.workspaceModel.getRunIndex().groups) {
                names << toQString(name);
            }
            names.removeDuplicates();
            promptChoice(&pane, RunsPane::tr("Group"), RunsPane::tr("Name of a new or existing group:"), names, true,
                         [setGroup, ids](const QString& name) { setGroup(ids, name.trimmed().toStdString()); });
        });
    builder.addAction("ungroup", RunsPane::tr("&Remove from Group"), Qt::CTRL | Qt::Key_U,
                      [setGroup](const RunIds& ids) { setGroup(ids, ""); });
    builder.addAction("automaticGroup", RunsPane::tr("Group Auto&matically"), {},
                      [setGroup](const RunIds& ids) { setGroup(ids, std::nullopt); });
}

void addDeleteActions(const RunActionBuilder& builder)
{
    auto& [pane, controller] = builder;
    auto* undoStack = new QUndoStack(&pane);
    builder.addAction("delete", RunsPane::tr("&Delete"), Qt::Key_Delete, [&controller, undoStack](const RunIds& ids) {
        for (const std::string& id : ids) {
            if (const RunInfo& run = controller.workspaceModel.findRun(id)->getInfo();
                run.status == RunStatus::Running) {
                Q_EMIT controller.errorOccurred(
                    RunsPane::tr("%1 is still running. Stop it first.").arg(toQString(run.name)));
                return;
            }
        }
        undoStack->push(new DeleteRunsCommand(controller.workspaceModel, ids));
        const QString keys = QKeySequence(QKeySequence::Undo).toString(QKeySequence::NativeText);
        Q_EMIT controller.statusPosted(
            RunsPane::tr("Deleted %n run(s). Press %1 to undo.", nullptr, static_cast<int>(ids.size())).arg(keys));
    });
    QAction* undoAction = undoStack->createUndoAction(&pane);
    undoAction->setShortcut(QKeySequence::Undo);
    pane.getTable().addAction(undoAction);
}

} // namespace

void addRunActions(RunsPane& pane, AppController& controller)
{
    const RunActionBuilder builder{pane, controller};
    for (const auto addActions : {addVisibilityActions, addAnnotationActions, addGroupActions, addDeleteActions}) {
        addActions(builder);
        builder.addSeparator();
    }
}

} // namespace rundiff
