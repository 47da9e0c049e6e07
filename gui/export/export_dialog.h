#pragma once

#include <QCheckBox>
#include <QDialog>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

#include "engine/engine.h"
#include "export/render_job.h"
#include "media/frame_sink.h"
#include "panels/entry_row.h"

namespace larmor {

/// Exports a picture of the present moment, or a clip. Its settings are the scene's.
class ExportDialog : public QDialog {
public:
    ExportDialog(Document& document, Engine& engine, const EngineStatus& status, QWidget* parent);

private:
    Medium medium() const { return Medium(medium_->currentIndex()); }
    bool isStill() const { return medium() == Medium::Picture || isVector(medium()); }
    bool isFigure() const { return unit_->currentIndex() == 1; }
    QSizeF millimetres() const { return {paperWidth_->value(), paperHeight_->value()}; }
    Canvas canvas() const;
    Scene sceneToExport() const;
    Extras extrasAt(const Canvas& canvas, std::optional<double> clipSeconds) const;

    void addFormat(QVBoxLayout& column);
    void addTiming(QVBoxLayout& column);
    void addButtons(QVBoxLayout& column);
    void usePreset(int index);
    void changed();
    void preview();
    void estimateTime();
    void showProgress(int frames, int all);

    void askAndSave();

    /// To a file or, with no path, to the clipboard.
    void takePicture(const QString& path);
    void setBusy(bool busy);
    void say(const QString& text, bool failed = false);

    Document& document_;
    Engine& engine_;
    const EngineStatus& status_;
    RenderJob job_;
    QWidget* settings_ = new QWidget;
    QComboBox *preset_ = nullptr, *medium_ = nullptr, *start_ = nullptr, *unit_ = nullptr;
    QSpinBox *width_ = nullptr, *height_ = nullptr, *fps_ = nullptr, *fontSize_ = nullptr;
    QDoubleSpinBox *paperWidth_ = new QDoubleSpinBox, *paperHeight_ = new QDoubleSpinBox;
    QCheckBox* titled_ = nullptr;
    QWidget* paper_ = nullptr;
    QLabel* estimate_ = note();
    QTimer estimateTimer_;
    std::optional<std::pair<int, Stopwatch>> sinceFrame_;  ///< the first that the renderer reported
    QDoubleSpinBox* seconds_ = new QDoubleSpinBox;
    QCheckBox* transparent_ = new QCheckBox("Transparent background");
    QWidget* timing_ = nullptr;
    QLabel* preview_ = new QLabel;
    RealSlider* scrubber_ = nullptr;
    QLabel* scrubbed_ = note();
    QLabel* message_ = note();
    QProgressBar* progress_ = new QProgressBar;
    QPushButton *copy_ = nullptr, *save_ = nullptr, *cancel_ = nullptr;
    QString path_;
    double previewShare_ = 0;  ///< of the clip
    bool previewing_ = false, previewStale_ = false, usingPreset_ = false;
};

}  // namespace larmor
