#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <thread>

#include "lab/progress.h"

namespace larmor {

/// Runs one measurement at a time on a thread of its own, and shows its progress, a Cancel button, and how it ended.
class BackgroundJob : public QWidget {
    Q_OBJECT

public:
    /// Returns what to do with its result, on the window's thread.
    using Work = std::function<std::function<void()>(const lab::Progress&)>;

    /// `name` starts the names of its widgets.
    explicit BackgroundJob(const QString& name);

    void start(Work work);
    void cancel();
    bool running() const { return thread_.joinable(); }

    /// Runs `action` here and now, and shows its error if it has one.
    void attempt(const std::function<void()>& action);

    /// Why the last job or attempt failed; empty if it did not.
    QString error() const { return error_->text(); }

Q_SIGNALS:
    void runningChanged(bool running);

private:
    void finish(const std::function<void()>& deliver);
    void showProgress(bool shown);

    QProgressBar* bar_ = new QProgressBar;
    QPushButton* cancel_ = new QPushButton("Cancel");
    QLabel* doing_;
    QLabel* error_;
    std::jthread thread_;
};

}  // namespace larmor
