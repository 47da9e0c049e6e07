#pragma once

#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QVBoxLayout>

#include "lab/lab.h"
#include "widgets/background_job.h"

namespace larmor {

class LabSettingsCard;
class SheetView;

/// The kernel lab. It holds what was measured and what was opened.
class LabPage : public QWidget {
public:
    explicit LabPage(const LaunchSettings& launch);
    ~LabPage() override { delete job_; }  // its thread writes to a member

    void choose(const lab::Study& study);
    void run(const std::vector<const lab::Study*>& studies);

    /// Shows the chosen study again.
    void present();

    BackgroundJob& job() { return *job_; }
    const lab::Report& measured() const { return measured_; }

private:
    const lab::Study& chosen() const;
    QPushButton* button(const QString& name, const QString& text, const QString& tip,
                        const std::function<void()>& clicked);
    void addRunControls(QVBoxLayout& column);
    void addResultControls(QVBoxLayout& column);

    /// Measures it alone, if its study has run with the present settings.
    void runOwn(const lab::OwnKernel& kernel);
    void saveResults();
    void compare();

    lab::Report measured_;
    std::vector<lab::Report> opened_;
    std::vector<lab::OwnKernel> kernels_;  ///< which the user has pressed Run for
    std::map<std::string, std::pair<lab::LabSettings, lab::KnobValues>> lastRuns_;
    /// The studies that the job has completed, kept even if it is then cancelled. Its thread's alone while it runs.
    std::optional<lab::Report> finished_;
    QListWidget* studies_ = new QListWidget;
    LabSettingsCard* settings_;
    BackgroundJob* job_ = new BackgroundJob("lab");
    QPushButton* save_ = nullptr;
    QPushButton* forget_ = nullptr;
    QLabel* ceilings_;
    SheetView* sheet_;
};

}  // namespace larmor
