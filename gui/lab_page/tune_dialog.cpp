#include "lab_page/tune_dialog.h"

#include <fmt/format.h>

#include <QDialogButtonBox>
#include <QTabBar>

#include "lab/tuner.h"
#include "plots/chart_view.h"
#include "widgets/background_job.h"
#include "widgets/controls.h"

namespace larmor {
namespace {

/// The scene as it really runs: with the back end, the precision and the dt that were chosen for it.
lab::TuneRequest requestOf(const Document& document, const EngineStatus& status) {
    lab::TuneRequest request{document.scene(), document.launch(), document.scene().view.stepsPerFrame};
    request.launch.backend = status.backend();
    request.scene.run.precision = status.float64 ? Precision::Float64 : Precision::Float32;
    request.scene.run.trial = {status.dt};
    constexpr double mostSteps = 1000;  // a longer frame only repeats the same launches
    request.steps = Count(std::clamp(
        request.steps > 0 ? double(request.steps) : status.playbackSpeed / std::abs(status.dt) / 60, 1.0, mostSteps));
    return request;
}

}  // namespace

TuneDialog::TuneDialog(Document& document, const EngineStatus& status, QWidget* parent) : QDialog(parent) {
    setWindowTitle("Tune the launch");
    setObjectName("tune");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(820, 560);
    QLabel* summary = heading("Timing this scene at each launch configuration. The simulation is paused meanwhile.");
    summary->setObjectName("tune.summary");
    summary->setWordWrap(true);
    auto* job = new BackgroundJob("tune");
    auto* tabs = new QTabBar;
    tabs->setExpanding(false);
    tabs->setDrawBase(false);
    auto* view = new ChartView;
    view->setObjectName("tune.chart");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* save = buttons->addButton("Save plot...", QDialogButtonBox::ActionRole);
    save->setEnabled(false);
    auto* column = new QVBoxLayout(this);
    for (QWidget* widget : std::initializer_list<QWidget*>{summary, job, tabs, view, buttons})
        column->addWidget(widget, int(widget == view));

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::finished, job, &BackgroundJob::cancel);
    connect(save, &QPushButton::clicked, this, [=] { job->attempt([=] { view->save("tune"); }); });
    connect(job, &BackgroundJob::runningChanged, this, [=, this](bool running) {
        if (running) return;
        if (!view->chart()) summary->setText("The launch configuration was not changed.");
        Q_EMIT measured();
    });
    job->start([=, &document, request = requestOf(document, status)](const lab::Progress& progress) {
        return [=, &document, tuning = lab::tune(request, progress)] {
            document.editLaunch(
                [&](LaunchSettings& launch) {
                    launch.shape = tuning.best.shape;
                    launch.stepsPerLaunch = tuning.best.stepsPerLaunch;
                },
                Rebuild::Yes);
            summary->setText(QString::fromStdString(tuning.summary));
            QObject::connect(tabs, &QTabBar::currentChanged, view,
                             [=](int index) { view->present(tuning.charts[index]); });
            for (const lab::Chart& chart : tuning.charts) tabs->addTab(QString::fromStdString(chart.name));
            save->setEnabled(true);
        };
    });
}

}  // namespace larmor
