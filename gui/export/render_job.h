#pragma once

#include <QProcess>
#include <QTemporaryDir>

#include "scene/scene.h"
#include "simulation/launch_settings.h"

namespace larmor {

/// Runs `larmor render` as a child, so that a clip from the window is the same as one from the command line.
class RenderJob : public QObject {
    Q_OBJECT

public:
    RenderJob();
    ~RenderJob() override;

    void start(const Scene& scene, const LaunchSettings& launch, const QString& path, bool transparent);
    void cancel();

Q_SIGNALS:
    void progressed(int frames, int all);

    /// The text is why it failed, or else its warnings.
    void ended(bool saved, const QString& text);

private:
    void readProgress();

    QTemporaryDir folder_;
    QProcess process_;
    QStringList said_;
    bool cancelled_ = false;
};

}  // namespace larmor
