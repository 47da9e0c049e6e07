#include "accuracy_dialog.h"

#include <QDialogButtonBox>

#include "diagnostics/accuracy.h"
#include "support/text.h"
#include "widgets/background_job.h"
#include "widgets/controls.h"

namespace larmor {

AccuracyDialog::AccuracyDialog(const Document& document, const EngineStatus& status, QWidget* parent)
    : QDialog(parent) {
    setWindowTitle("Check accuracy");
    setObjectName("accuracy");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(560, 250);
    AccuracyRequest request{document.scene(), document.launch(), status.dt, std::max<Count>(status.runSteps, 1),
                            status.float64};
    request.launch.backend = status.backend();
    auto* verdict = new QLabel;
    verdict->setObjectName("accuracy.verdict");
    verdict->setWordWrap(true);
    verdict->setTextFormat(Qt::PlainText);
    verdict->setTextInteractionFlags(Qt::TextSelectableByMouse);
    verdict->setAlignment(Qt::AlignTop);
    auto* job = new BackgroundJob("accuracy");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(16, 14, 16, 12);
    column->addWidget(job);
    column->addWidget(verdict, 1);
    column->addWidget(note(QString::fromStdString(
        "A sample runs for the scene's " + counted(request.steps, "step") + " in " +
        (status.float64 ? "float64" : "float32") +
        ", and again in float64 with far shorter steps. The errors grow as the window runs on past that.")));
    column->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::finished, job, &BackgroundJob::cancel);
    job->start([=](const lab::Progress& progress) {
        const Accuracy accuracy = checkAccuracy(request, [&](double share) { progress(share, "Running the sample"); });
        return [=] { verdict->setText(QString::fromStdString(accuracy.sentence)); };
    });
}

}  // namespace larmor
