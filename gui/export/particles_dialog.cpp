#include "export/particles_dialog.h"

#include <QDialogButtonBox>
#include <atomic>
#include <future>

#include "run/run.h"
#include "scene/loader.h"
#include "support/text.h"
#include "widgets/controls.h"
#include "widgets/save_dialog.h"

namespace larmor {
namespace {

enum When { Now, AtEnd, Throughout };
enum Which { All, Sample, Ids };

}  // namespace

ParticlesDialog::ParticlesDialog(const Document& document, Engine& engine, const EngineStatus& status, QWidget* parent)
    : QDialog(parent), document_(document), engine_(engine), saved_(note()) {
    setWindowTitle("Export particles");
    setObjectName("particles");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(520, 400);
    auto* column = new QVBoxLayout(this);
    QFormLayout* card = addCard(*column);
    const std::string now = "now, at t = " + status.timeText(status.time);
    card->addRow("When", when_ = choiceBox("particles.when", {now, "at the end of a fresh run", "through a fresh run"},
                                           Now, [=, this](int chosen) {
                                               card->setRowVisible(duration_, chosen != Now);
                                               card->setRowVisible(every_, chosen == Throughout);
                                           }));
    duration_->setObjectName("particles.duration");
    duration_->setText(usualDuration_ =
                           QString::fromStdString(status.timeText(double(status.runSteps) * std::abs(status.dt))));
    card->addRow("Run for", duration_);
    every_->setObjectName("particles.every");
    every_->setText(QString::number(std::max<Count>(status.runSteps / 100, 1)));
    card->addRow("Steps apart", every_);
    card->addRow(
        "Which",
        which_ = choiceBox(
            "particles.which", {"all " + withSeparators(status.particles), "an even sample", "these ids"}, All,
            [=, this](int chosen) {
                card->setRowVisible(subset_, chosen != All);
                qobject_cast<QLabel*>(card->labelForField(subset_))->setText(chosen == Ids ? "Ids" : "How many");
                subset_->setText(chosen != Ids ? "100" : QString::number(status.picked ? status.picked->id : 0));
            }));
    subset_->setObjectName("particles.subset");
    subset_->setToolTip("Ids may be ranges, as in 0-99,250");
    card->addRow("Ids", subset_);
    onlyLost_->setObjectName("particles.only_lost");
    card->addRow(onlyLost_);
    details_->setObjectName("particles.details");
    card->addRow(details_);
    for (QWidget* box : {duration_, every_, subset_}) card->setRowVisible(box, false);
    column->addWidget(note(
        "CSV suits Python and spreadsheets, H5 is openPMD, and PVD opens in ParaView. Numbers are in SI units with "
        "energy in eV, or in a normalized scene's own. A lost particle keeps the time and place of its loss."));
    saved_->setObjectName("particles.saved");
    column->addWidget(job_);
    column->addWidget(saved_, 1);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* start = buttons->addButton("Export...", QDialogButtonBox::ActionRole);
    start->setObjectName("particles.export");
    start->setDefault(true);
    column->addWidget(buttons);
    connect(start, &QPushButton::clicked, this, [this] { job_->attempt([this] { save(); }); });
    connect(job_, &BackgroundJob::runningChanged, start, &QWidget::setDisabled);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::finished, job_, &BackgroundJob::cancel);
}

void ParticlesDialog::save() {
    const auto countIn = [](const QLineEdit* box, const char* label, Count limit) {
        return countOf(box->text().toStdString(), {label}, 1, limit);
    };
    OutputChoice choice{onlyLost_->isChecked(), details_->isChecked()};
    if (which_->currentIndex() == Sample) choice.subset.sample = countIn(subset_, "How many", particleLimit);
    if (which_->currentIndex() == Ids) choice.subset.ids = subset_->text().toStdString();
    try {
        choice.subset.among(document_.model().particles());
    } catch (const InputError& error) {
        throw InputError({"Ids"}, error.cause());
    }
    std::optional<Count> every;
    if (when_->currentIndex() == Throughout) every = countIn(every_, "Steps apart", stepLimit);
    Scene scene = document_.scene();
    if (when_->currentIndex() != Now && duration_->text() != usualDuration_) {
        scene.run.steps = {};
        scene.run.duration = {duration_->text().toStdString(), {"Run for"}};
        buildModel(scene);
    }
    const QStringList suffixes = choice.details ? QStringList{"csv"} : QStringList{"csv", "h5", "pvd"};
    const std::string path = askWhereToSave(this, "Export the particles", "particles", suffixes).toStdString();
    saved_->clear();
    if (!path.empty()) when_->currentIndex() == Now ? saveMoment(path, choice) : saveRun(scene, path, choice, every);
}

/// The engine's thread writes, since the particles are its own. The job only watches, and may end first: the window
/// waits for a cancelled job, and the engine may be waiting for the window.
void ParticlesDialog::saveMoment(const std::string& path, const OutputChoice& choice) {
    job_->start([=, this, &engine = engine_](const lab::Progress& progress) {
        const auto written = std::make_shared<std::atomic<double>>();
        const auto task = std::make_shared<std::packaged_task<Count(LiveScene&)>>(
            [=, watcher = std::weak_ptr(written)](LiveScene& live) {
                FilePlan files = filesReadBy(live.simulation().scene());
                planParticleOutput(files, path, choice);
                files.check();
                ParticleOutput output(live.simulation(), path, choice, 1);
                output.writeSnapshot([&](double share) {
                    const auto shown = watcher.lock();
                    if (!shown) throw Error("the export was cancelled");
                    *shown = share;
                });
                output.commit();
                return output.rows();
            });
        std::future<Count> done = task->get_future();
        engine.post([task](LiveScene& live) { (*task)(live); });
        while (done.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) progress(*written, "Writing");
        const std::string text = "Saved " + counted(done.get(), "particle") + " to " + path;
        return [=, this] { saved_->setText(QString::fromStdString(text)); };
    });
}

void ParticlesDialog::saveRun(const Scene& scene, const std::string& path, const OutputChoice& choice,
                              std::optional<Count> every) {
    RunOptions options;
    options.launch = document_.launch();
    options.output = path;
    options.every = every;
    options.choice = choice;
    job_->start([=, this](const lab::Progress& progress) {
        Run run(scene, options);
        const Stopwatch stopwatch;
        run.execute("", [&](double share) {
            const double left = stopwatch.seconds() * (1 - share) / share;
            progress(share, share > 0 && stopwatch.seconds() > 2
                                ? "Running: about " + withSeparators(std::llround(roundedToDigits(left, 2))) + " s more"
                                : "Running");
        });
        std::string text = "Saved " + counted(run.rowsWritten(), "row") + " to " + path + ", after " +
                           counted(run.simulation().step(), "step") + ".";
        for (const std::string& warning : run.simulation().warnings()) text += "\n" + warning;
        return [=, this] { saved_->setText(QString::fromStdString(text)); };
    });
}

}  // namespace larmor
