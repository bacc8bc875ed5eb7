#include "widgets/mainwindow.h"

#include "widgets/actions.h"
#include "widgets/charts/chartbar.h"
#include "widgets/charts/chartgrid.h"
#include "widgets/charts/legend.h"
#include "widgets/heatmap/cellpane.h"
#include "widgets/heatmap/tracepane.h"
#include "widgets/menus.h"
#include "widgets/panes/diagnosispane.h"
#include "widgets/panes/differencespane.h"
#include "widgets/panes/jobspane.h"
#include "widgets/panes/noticebar.h"
#include "widgets/panes/rerunpane.h"
#include "widgets/panes/runactions.h"
#include "widgets/panes/verdictbar.h"
#include "widgets/panes/welcomepage.h"
#include "widgets/plaintext.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QDockWidget>
#include <QMessageBox>
#include <QMimeData>
#include <QProgressBar>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>

namespace rundiff {
namespace {

QWidget* stackVertically(std::initializer_list<QWidget*> widgets)
{
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(2);
    for (QWidget* widget : widgets) {
        column->addWidget(widget, widget == std::end(widgets)[-1] ? 1 : 0);
    }
    return page;
}

QStringList getLocalPaths(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(const Workspace& workspace) : m_controller(workspace), m_pages(new QStackedWidget)
{
    setWindowTitle(tr("%1 — Rundiff").arg(toQString(workspace.getDirectory().filename().string())));
    setWindowIcon(QIcon(":/icons/rundiff.svg"));
    setAcceptDrops(true);

    MenuContents menus;
    auto* notices = new NoticeBar;
    setCentralWidget(stackVertically({notices, m_pages}));
    m_pages->addWidget(makeChartPage(menus));
    addPanes(menus);
    addStatusBar();
    addMenus(*this, menus);
    m_pages->addWidget(makeWelcomePage(findChild<QAction*>("openFolder"), findChild<QAction*>("demo")));

    connect(&m_controller, &AppController::errorOccurred, notices, &NoticeBar::addMessage);
    connect(&m_controller.workspaceModel, &WorkspaceModel::runIndexChanged, this, &MainWindow::updateCurrentPage);
    connect(&m_controller.jobs, &JobQueue::queued, this, &MainWindow::updateCurrentPage);
    connect(&m_controller.jobs, &JobQueue::dropped, this, &MainWindow::updateCurrentPage);

    const QSettings settings;
    resize(QSize(1440, 880).boundedTo(screen()->availableSize()));
    restoreGeometry(settings.value("window/geometry").toByteArray());
    restoreState(settings.value("window/panes").toByteArray());
    // Jobs and the selected cell are not restored, so their panes start hidden.
    findChild<JobsPane*>()->parentWidget()->hide();
    findChild<CellPane*>()->parentWidget()->hide();
}

/// The widgets reference `m_controller`, which would otherwise be destroyed before them.
MainWindow::~MainWindow()
{
    hide();
    delete takeCentralWidget();
    for (const QDockWidget* dock : findChildren<QDockWidget*>()) {
        delete dock->widget();
    }
}

QWidget* MainWindow::makeChartPage(MenuContents& menus)
{
    auto* bar = new ChartBar(m_controller);
    auto* verdict = new VerdictBar(m_controller);
    auto* legend = new Legend(m_controller.chartState);
    auto* grid = new ChartGrid(m_controller, *this);
    addToolBar(bar);
    connect(verdict, &VerdictBar::zoomRequested, grid, &ChartGrid::zoomToDivergence);
    connect(legend, &Legend::clicked, &m_controller, &AppController::setCurrentRun);
    connect(&m_controller.runSelection, &RunSelection::changed, legend,
            [this, legend] { legend->setPlottedRuns(m_controller.runSelection.getPlottedRuns()); });
    menus.grid = grid;
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setObjectName("chartsAndTrace");
    // QSplitter scales these sizes to the available height.
    const QList splitterSizes{11'000, 9'000};
    // Connected before the heat map's own slot, which needs its final size to zoom to the cell.
    connect(&m_controller.traceState, &TraceState::revealed, splitter, [splitter, splitterSizes] {
        if (splitter->sizes().back() == 0) {
            splitter->setSizes(splitterSizes);
        }
    });
    auto* trace = new TracePane(m_controller, *grid);
    splitter->addWidget(grid);
    splitter->addWidget(trace);
    splitter->setCollapsible(0, false);
    splitter->setSizes(splitterSizes);
    menus.charts = bar->getMenuActions() + verdict->actions() + trace->actions();
    menus.panes << bar->toggleViewAction();
    return stackVertically({verdict, legend, splitter});
}

void MainWindow::addPanes(MenuContents& menus)
{
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    auto* runs = new RunsPane(m_controller);
    auto* rerun = new RerunPane(m_controller);
    addRunActions(*runs, m_controller);
    menus.runs = runs->getTable().actions() + runs->actions();
    menus.train = rerun->actions();

    QDockWidget* runsDock = addPane(runs, tr("Runs"), Qt::LeftDockWidgetArea, menus);
    auto* diagnosisPane = new DiagnosisPane(m_controller);
    connect(diagnosisPane, &DiagnosisPane::pointSelected, menus.grid, &ChartGrid::showPoint);
    QDockWidget* diagnosis = addPane(diagnosisPane, tr("Diagnosis"), Qt::RightDockWidgetArea, menus);
    QDockWidget* differences =
        addPane(new DifferencesPane(m_controller.runSelection), tr("Differences"), Qt::RightDockWidgetArea, menus);
    QDockWidget* rerunDock = addPane(rerun, tr("Rerun"), Qt::RightDockWidgetArea, menus);
    QDockWidget* jobs =
        addPane(new JobsPane(m_controller.jobs, m_controller.bisector), tr("Jobs"), Qt::BottomDockWidgetArea, menus);
    tabifyDockWidget(diagnosis, differences);
    addTracePanes(*differences, menus);
    diagnosis->raise();
    resizeDocks({runsDock, rerunDock}, {runs->sizeHint().width(), rerun->sizeHint().width()}, Qt::Horizontal);
    connect(&m_controller.jobs, &JobQueue::queued, jobs, &QWidget::show);
    connect(&m_controller.bisector, &Bisector::changed, jobs, &QWidget::show);
}

/// The cell pane is shown on the first click in the heat map, and hidden with the heat map.
void MainWindow::addTracePanes(QDockWidget& siblingDock, MenuContents& menus)
{
    QDockWidget* dock = addPane(new CellPane(m_controller), tr("Cell"), Qt::RightDockWidgetArea, menus);
    tabifyDockWidget(&siblingDock, dock);
    dock->hide();
    const auto key = static_cast<Qt::Key>(Qt::Key_1 + menus.focusActions.size());
    menus.focusActions << makeAction(this, "goToTrace", tr("Heat Map"), Qt::ALT | key,
                                     [this] { findChild<TracePane*>()->setFocus(Qt::ShortcutFocusReason); });
    const QList<QAction*> actions = menus.focusActions.last(2) << dock->toggleViewAction();
    const auto updateTraceActions = [this, dock, actions] {
        for (QAction* action : actions) {
            action->setEnabled(m_controller.traceState.isTraced());
        }
        if (!m_controller.traceState.isTraced()) {
            dock->hide();
        }
    };
    updateTraceActions();
    connect(&m_controller.traceState, &TraceState::mapChanged, dock, updateTraceActions);
    connect(&m_controller.traceState, &TraceState::selectionChanged, dock, [this, dock] {
        if (m_controller.traceState.getSelectedCell()) {
            dock->show();
            dock->raise();
        }
    });
}

QDockWidget* MainWindow::addPane(QWidget* pane, const QString& title, Qt::DockWidgetArea area, MenuContents& menus)
{
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(pane->metaObject()->className());
    dock->setWidget(pane);
    addDockWidget(area, dock);
    const auto key = static_cast<Qt::Key>(Qt::Key_1 + menus.focusActions.size());
    menus.panes << dock->toggleViewAction();
    menus.focusActions << makeAction(this, "goToPane", title, Qt::ALT | key, [dock, pane] {
        dock->show();
        dock->raise();
        pane->setFocus(Qt::ShortcutFocusReason);
    });
    return dock;
}

void MainWindow::addStatusBar()
{
    auto* progress = new QProgressBar;
    progress->setObjectName("importProgress");
    progress->setAccessibleName(tr("Import progress"));
    progress->setFormat(tr("Importing… %p%"));
    progress->setMaximumWidth(260);
    QToolButton* cancelButton = makeActionButton(
        makeAction(this, "cancelImport", tr("Cancel"), {}, [this] { m_controller.importer.cancelImport(); }));
    for (QWidget* widget : std::initializer_list<QWidget*>{progress, cancelButton}) {
        statusBar()->addPermanentWidget(widget);
        widget->setMaximumHeight(fontMetrics().height() + 4);
        widget->hide();
        connect(&m_controller.importer, &Importer::progressed, widget, &QWidget::show);
        connect(&m_controller.importer, &Importer::finished, widget, &QWidget::hide);
    }
    connect(&m_controller.importer, &Importer::progressed, progress, &QProgressBar::setValue);
    connect(&m_controller, &AppController::statusPosted, this,
            [this](const QString& message) { statusBar()->showMessage(message, 10'000); });
}

void MainWindow::updateCurrentPage()
{
    const RunIndex& runIndex = m_controller.workspaceModel.getRunIndex();
    m_pages->setCurrentIndex(runIndex.isComplete && runIndex.runs.empty() && m_controller.jobs.isIdle() ? 1 : 0);
}

void MainWindow::switchWorkspace(const Workspace& workspace)
{
    saveLayout();
    m_controller.saveViewState();
    auto* window = new MainWindow(workspace);
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->show();
    if (!m_controller.isBusy()) {
        close();
    }
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_controller.jobs.isIdle() && !m_mayStopJobs) {
        auto* messageBox = new QMessageBox(QMessageBox::Question, tr("Jobs are running"),
                                           tr("Closing the window stops all jobs. Their partial runs are saved."),
                                           QMessageBox::Close | QMessageBox::Cancel, this);
        messageBox->setAttribute(Qt::WA_DeleteOnClose);
        messageBox->setDefaultButton(QMessageBox::Cancel);
        connect(messageBox, &QDialog::finished, this, [this](int answer) {
            m_mayStopJobs = answer == QMessageBox::Close;
            if (m_mayStopJobs) {
                close();
            }
        });
        messageBox->open();
        event->ignore();
        return;
    }
    saveLayout();
}

void MainWindow::saveLayout() const
{
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/panes", saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!getLocalPaths(*event->mimeData()).isEmpty()) {
        // Never accept the proposed action: after a move, the file manager would delete the logs.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    m_controller.importer.queueImport(getLocalPaths(*event->mimeData()));
}

} // namespace rundiff
