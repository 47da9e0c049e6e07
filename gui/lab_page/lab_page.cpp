#include "lab_page/lab_page.h"

#include <QFileDialog>

#include "lab/own_kernel.h"
#include "lab/report_file.h"
#include "lab/studies.h"
#include "lab_page/lab_settings_card.h"
#include "lab_page/sheet_view.h"
#include "simulation/launch_settings.h"
#include "support/output_file.h"
#include "support/text.h"
#include "widgets/controls.h"
#include "widgets/save_dialog.h"

namespace larmor {
namespace {

/// More than this, beside this machine and the recording, could not be told apart in a plot.
constexpr std::size_t mostOpened = 2;

QString ceilingsOf(const lab::Report& report, const std::string& caption) {
    QString html = escaped(caption) + "<table width='100%' style='margin-top:6px'>";
    for (const lab::Ceiling& ceiling : report.ceilings) {
        html += QString("<tr><td>%1</td><td align='right'>%2</td></tr>")
                    .arg(escaped(ceiling.label), escaped(withPrefix(ceiling.value, ceiling.unit)));
    }
    return html + "</table>";
}

}  // namespace

LabPage::LabPage(const LaunchSettings& launch)
    : settings_(new LabSettingsCard(launch)), ceilings_(note()), sheet_(new SheetView) {
    setObjectName("lab");
    auto* controls = new QWidget;
    auto* column = new QVBoxLayout(controls);
    column->setContentsMargins(10, 10, 6, 8);
    column->setSpacing(6);
    addRunControls(*column);
    addResultControls(*column);
    column->addStretch();
    QScrollArea* scroller = scrolling(controls);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setFixedWidth(316);
    QHBoxLayout* page = row({scroller, sheet_}, 1);
    page->setContentsMargins({});
    setLayout(page);

    connect(sheet_, &SheetView::saveClicked, this, [this] { job_->attempt([this] { sheet_->saveShown(); }); });
    connect(sheet_, &SheetView::runClicked, this,
            [this](const lab::OwnKernel& kernel) { job_->attempt([&] { runOwn(kernel); }); });
    connect(studies_, &QListWidget::currentRowChanged, this, &LabPage::present);
    studies_->setCurrentRow(0);
}

QPushButton* LabPage::button(const QString& name, const QString& text, const QString& tip,
                             const std::function<void()>& clicked) {
    return pushButton(name, text, tip, [this, clicked] { job_->attempt(clicked); });
}

void LabPage::addRunControls(QVBoxLayout& column) {
    studies_->setObjectName("lab.studies");
    studies_->setProperty("role", "choices");
    studies_->setFrameShape(QFrame::NoFrame);
    studies_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    studies_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    constexpr int itemHeight = 27;
    for (const lab::Study* study : lab::allStudies()) {
        auto* item = new QListWidgetItem(QString::fromStdString(study->title), studies_);
        item->setToolTip(QString::fromStdString(study->name + ": " + study->question));
        item->setSizeHint({0, itemHeight});
    }
    studies_->setFixedHeight(itemHeight * studies_->count());
    QPushButton* one = button("lab.run", "Run", "Measures this study", [this] { run({&chosen()}); });
    QPushButton* all =
        button("lab.run_all", "Run all", "Measures every study, in a few minutes", [this] { run(lab::allStudies()); });
    one->setProperty("role", "primary");
    column.addWidget(studies_);
    column.addWidget(settings_);
    column.addLayout(row({one, all}, 0));
    column.addWidget(job_);
    connect(job_, &BackgroundJob::runningChanged, this, [=, this](bool running) {
        for (QWidget* widget : std::initializer_list<QWidget*>{settings_, one, all}) widget->setEnabled(!running);
        sheet_->setBusy(running);
        if (running || !finished_) return;
        measured_.update(*std::exchange(finished_, std::nullopt));
        present();
    });
}

void LabPage::addResultControls(QVBoxLayout& column) {
    save_ = button("lab.save_results", "Save results...",
                   "Every study measured so far, with the machine's description, as JSON or CSV",
                   [this] { saveResults(); });
    QPushButton* open = button("lab.compare", "Compare with...",
                               "Shows a result that was saved as JSON beside this machine's", [this] { compare(); });
    forget_ = button("lab.forget", "Stop comparing", "Closes the saved results", [this] {
        opened_.clear();
        present();
    });
    column.addLayout(row({save_, open}, 0));
    column.addWidget(forget_);
    ceilings_->setObjectName("lab.ceilings");
    ceilings_->setTextFormat(Qt::RichText);
    auto* card = new QFrame;
    card->setProperty("role", "card");
    auto* inside = new QVBoxLayout(card);
    inside->addWidget(heading("Ceilings"));
    inside->addWidget(ceilings_);
    column.addWidget(card);
}

const lab::Study& LabPage::chosen() const {
    return *lab::allStudies().at(studies_->currentRow());
}

void LabPage::choose(const lab::Study& study) {
    studies_->setCurrentRow(int(std::ranges::find(lab::allStudies(), &study) - lab::allStudies().begin()));
}

void LabPage::run(const std::vector<const lab::Study*>& studies) {
    std::vector<lab::Assignment> assignments;
    assignments.reserve(studies.size());
    for (const lab::Study* study : studies) {
        std::ranges::copy_if(kernels_,
                             std::back_inserter(assignments.emplace_back(settings_->assignmentOf(*study)).kernels),
                             [&](const lab::OwnKernel& kernel) { return kernel.study == study->name; });
    }
    for (const lab::Study* study : studies) lastRuns_.erase(study->name);
    job_->start([this, assignments, settings = settings_->settings()](const lab::Progress& progress) {
        lab::runLab(assignments, settings, progress, [this](const lab::Report& soFar) { finished_ = soFar; });
        return [=, this] {
            for (const lab::Assignment& each : assignments) lastRuns_[each.study->name] = {settings, each.knobs};
        };
    });
}

void LabPage::runOwn(const lab::OwnKernel& kernel) {
    lab::checkOwnKernel(kernel);
    std::erase_if(kernels_,
                  [&](const lab::OwnKernel& old) { return old.study == kernel.study && old.name == kernel.name; });
    kernels_.push_back(kernel);
    const lab::LabSettings settings = settings_->settings();
    const auto isOnGpu = [&](const lab::Row& row) { return row.study == kernel.study && row.cuda && row.counts(); };
    if (std::ranges::none_of(measured_.rows, isOnGpu) ||
        lastRuns_[kernel.study] != std::pair(settings, settings_->assignmentOf(chosen()).knobs))
        return run({&chosen()});
    job_->start([this, kernel, settings, before = measured_](const lab::Progress& progress) {
        lab::Report report = before;
        lab::measureOwnKernel(kernel, report, settings, [&] { progress(0.5, kernel.name); });
        finished_ = std::move(report);
        return [] {};
    });
}

void LabPage::saveResults() {
    const std::string path = askWhereToSave(this, "Save the results", "kernel-lab.json", {"json", "csv"}).toStdString();
    if (!path.empty()) saveWholeFile(path, lab::textFor(measured_, path));
}

void LabPage::compare() {
    const QString path =
        QFileDialog::getOpenFileName(this, "Open saved results", {}, "JSON files (*.json);;All files (*)");
    if (path.isEmpty()) return;
    lab::Report report = lab::loadReport(path.toStdString());
    const auto first =
        std::ranges::find_if(lab::allStudies(), [&](const lab::Study* study) { return report.has(study->name); });
    if (first == lab::allStudies().end())
        throw InputError({path.toStdString()}, "this holds no study that this version of Larmor has");
    if (opened_.size() == mostOpened) opened_.erase(opened_.begin());
    opened_.push_back(std::move(report));
    if (!opened_.back().has(chosen().name)) choose(**first);
    present();
}

void LabPage::present() {
    settings_->choose(chosen());
    lab::Sheet sheet = lab::sheetOf(chosen(), measured_, opened_);
    if (!machineGpus().available())
        sheet.caveat += " CUDA cannot run here, because " + machineGpus().whyUnavailable + ".";
    const auto shown = std::ranges::find(sheet.lines, lab::Origin::Recorded, &lab::Sheet::Line::origin);
    const lab::Report& recorded = shown != sheet.lines.end() ? *shown->report : lab::recordedReport();
    sheet_->present(chosen(), std::move(sheet));
    QStringList ceilings;
    if (!measured_.rows.empty()) ceilings << ceilingsOf(measured_, measured_.machine.description());
    if (measured_.machine.gpu.empty()) ceilings << ceilingsOf(recorded, "Recorded on " + recorded.machine.name());
    ceilings_->setText(ceilings.join("<br><br>"));
    save_->setEnabled(!measured_.rows.empty());
    forget_->setVisible(!opened_.empty());
}

}  // namespace larmor
