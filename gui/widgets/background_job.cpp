#include "widgets/background_job.h"

#include <QVBoxLayout>

#include "support/error.h"
#include "support/stopwatch.h"
#include "widgets/controls.h"

namespace larmor {
namespace {

struct Cancelled {};

}  // namespace

BackgroundJob::BackgroundJob(const QString& name) : doing_(note()), error_(note()) {
    cancel_->setObjectName(name + ".cancel");
    bar_->setObjectName(name + ".progress");
    bar_->setRange(0, 1000);
    bar_->setTextVisible(false);
    bar_->setFixedHeight(8);
    doing_->setAlignment(Qt::AlignTop);
    doing_->setFixedHeight(34);
    error_->setObjectName("error");
    error_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    error_->hide();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(row({bar_, cancel_}, 0));
    column->addWidget(doing_);
    column->addWidget(error_);
    connect(cancel_, &QPushButton::clicked, this, &BackgroundJob::cancel);
    showProgress(false);
}

void BackgroundJob::showProgress(bool shown) {
    for (QWidget* widget : std::initializer_list<QWidget*>{bar_, cancel_, doing_}) widget->setVisible(shown);
    cancel_->setEnabled(true);
    bar_->setValue(0);
    doing_->clear();
}

void BackgroundJob::start(Work work) {
    if (running()) return;
    showProgress(true);
    thread_ = std::jthread([this, work = std::move(work)](const std::stop_token& stop) {
        Stopwatch sinceShown;
        const auto progress = [&](double share, const std::string& doing) {
            if (stop.stop_requested()) throw Cancelled();
            // Seldom, since drawing the window takes a core from what is being timed.
            if (sinceShown.seconds() < 0.3) return;
            sinceShown.lap();
            QMetaObject::invokeMethod(this, [this, share, doing] {
                bar_->setValue(int(share * bar_->maximum()));
                doing_->setText(QString::fromStdString(doing));
            });
        };
        std::function<void()> deliver = [] {};
        try {
            deliver = work(progress);
        } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): there is nothing to deliver
        } catch (const std::exception&) {
            deliver = [failure = std::current_exception()] { std::rethrow_exception(failure); };
        }
        QMetaObject::invokeMethod(this, [this, deliver] { finish(deliver); });
    });
    attempt([this] { Q_EMIT runningChanged(true); });
}

void BackgroundJob::cancel() {
    thread_.request_stop();
    cancel_->setEnabled(false);
}

void BackgroundJob::finish(const std::function<void()>& deliver) {
    const bool cancelled = thread_.get_stop_token().stop_requested();
    thread_.join();
    showProgress(false);
    if (!cancelled) attempt(deliver);
    doing_->setText("Cancelled.");
    doing_->setVisible(cancelled);
    Q_EMIT runningChanged(false);
}

void BackgroundJob::attempt(const std::function<void()>& action) {
    error_->clear();
    try {
        action();
    } catch (const std::exception& failure) {
        error_->setText(causeOf(failure));
    }
    error_->setVisible(!error().isEmpty());
}

}  // namespace larmor
