#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>

#include "engine/document.h"
#include "engine/engine.h"
#include "output/particle_output.h"
#include "widgets/background_job.h"

namespace larmor {

/// Writes the particles as they are now, or a whole run of the scene, in the files that `run` writes.
class ParticlesDialog : public QDialog {
public:
    ParticlesDialog(const Document& document, Engine& engine, const EngineStatus& status, QWidget* parent);

private:
    void save();
    void saveMoment(const std::string& path, const OutputChoice& choice);
    void saveRun(const Scene& scene, const std::string& path, const OutputChoice& choice, std::optional<Count> every);

    const Document& document_;
    Engine& engine_;
    QComboBox* when_;
    QComboBox* which_;
    QString usualDuration_;  ///< the scene's own, rounded
    QLineEdit* duration_ = new QLineEdit;
    QLineEdit* every_ = new QLineEdit;
    QLineEdit* subset_ = new QLineEdit;
    QCheckBox* onlyLost_ = new QCheckBox("Only those that are lost");
    QCheckBox* details_ = new QCheckBox("With each one's birth and wall, and a limiter's outline (CSV)");
    QLabel* saved_;
    BackgroundJob* job_ = new BackgroundJob("particles");
};

}  // namespace larmor
