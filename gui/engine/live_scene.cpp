#include "engine/live_scene.h"

#include <fmt/format.h>

#include <algorithm>

#include "media/recorder.h"
#include "stage/page.h"
#include "view/renderer.h"
#include "view/round_numbers.h"

namespace larmor {
namespace {

double stepsPerSecondOf(const Simulation& simulation) {
    return simulation.playbackSpeed() / std::abs(simulation.plan().dt);
}

/// But for the settings and the place, which a slider or a drag changes at every frame.
bool sameFormulas(Field first, const Field& second) {
    std::tie(first.settings, first.center, first.rotation) = std::tie(second.settings, second.center, second.rotation);
    return first == second;
}

}  // namespace

LiveScene::LiveScene(const Request& request) {
    for (auto& target : targets_) target = std::make_unique<RenderTarget>(GL_RGBA8);
    apply(request);
}

LiveScene::~LiveScene() {
    try {
        stopRecording();
    } catch (const std::exception& error) {
        fmt::print(stderr, "larmor: {}\n", causeOf(error));
    }
}

void LiveScene::apply(const Request& request) {
    status_.revision = request.revision;
    changed_ = true;
    Scene scene = request.scene;
    Model model = request.model ? *request.model : buildModel(scene);
    const bool standsIn = model.particles() == 0;
    if (standsIn) {
        scene.sources.push_back({.charge = {"0"}, .mass = {"1"}, .visible = false});
        model = buildModel(scene, model.movable);
    }
    const int generation = simulation_ ? simulation_->generation() : 0;
    const bool otherBackend =
        !simulation_ || request.launch.backend != launch_.backend || request.launch.device != launch_.device;
    const bool otherKernel = otherBackend || request.launch != launch_ ||
                             !std::ranges::equal(request.scene.fields, simulation_->scene().fields, sameFormulas);
    if (otherBackend) {
        auto next = std::make_unique<Simulation>(scene, request.launch, Purpose::Pictures, SharedBuffer::make);
        renderer_ = std::make_unique<Renderer>(*next);
        const CameraRig rig = stage_ ? stage_->rig : CameraRig();
        stage_.emplace(*next).rig = rig;
        diagnostics_.reset();
        history_ = {};
        simulation_ = std::move(next);
        diagnostics_.emplace(*simulation_);
        simulation_->setKernelWait(KernelWait::ThisTime);
    } else {
        constexpr Count mostInterpreted = 50'000'000;  // one step of more would take as long as the compiler
        const bool hurries =
            request.change <= Change::Edit && !scene.view.adaptCount && model.particles() <= mostInterpreted;
        simulation_->setKernelWait(hurries ? KernelWait::IfNeeded : KernelWait::ThisTime);
        if (request.change <= Change::Edit) {
            simulation_->update(scene, std::move(model), request.change == Change::Nudge);
        } else {
            simulation_->restart(scene, std::move(model));
        }
    }
    standsIn_ = standsIn;
    const auto followSimulation = [&] {
        if (request.change == Change::NewScene) stage_->reset();
        stage_->follow();
        stage_->dragging = request.change == Change::Nudge;
        if (otherBackend || simulation_->generation() != generation) {
            relaunched_ = true;
            sought_.reset();
            ++status_.generation;
        }
        // Playback starts again from one step a frame, which a slider, changing no cost, must not bring about.
        if (((otherKernel || relaunched_) && !stage_->dragging) || simulation_->kernel().interpreted) playback_ = {};
    };
    try {
        simulation_->setLaunch(request.launch);
        launch_ = request.launch;
        if (request.scene.view.adaptCount && !standsIn) adaptCount(request.scene);
    } catch (const std::exception&) {
        followSimulation();  // which has the new scene by now
        throw;
    }
    followSimulation();
}

Request LiveScene::running() const {
    Request request{simulation_->scene(), launch_, Change::Edit, status_.revision};
    if (standsIn_) request.scene.sources.pop_back();
    return request;
}

/// Times a trial, and picks the count whose pushing takes a modest share of the time at the playback speed.
void LiveScene::adaptCount(const Scene& scene) {
    const bool cuda = simulation_->backend().isCuda();
    const std::vector<Count> weights = simulation_->model().counts();
    const auto launch = [&](Scene scaled, double count) {
        shareOutParticles(scaled, std::llround(count), weights);
        simulation_->restart(scaled);
    };
    const double most = std::min(cuda ? 2e7 : 5e5, double(simulation_->capacity(simulation_->float64())) / 4);
    const double trialCount = std::min(cuda ? 1e6 : 5e4, most);
    constexpr int trialSteps = 100;
    Scene trial = scene;
    for (Source& source : trial.sources) source.emitOver = {};  // those that wait cost nothing
    simulation_->logHits(0, {});
    launch(trial, trialCount);
    double fastest = HUGE_VAL;
    for (int repeat = 0; repeat < 3; ++repeat) {
        const Stopwatch stopwatch;
        simulation_->advance(trialSteps);
        fastest = std::min(fastest, stopwatch.seconds());
    }
    const double stepsPerSecond =
        scene.view.stepsPerFrame > 0 ? 60.0 * double(scene.view.stepsPerFrame) : stepsPerSecondOf(*simulation_);
    const double share = cuda ? 1.0 / 3 : 1.0 / 6;  // the CPU may have to draw as well
    launch(scene,
           roundDown125(std::min(most, std::max(1e3, trialCount * trialSteps / fastest / stepsPerSecond * share))));
}

void LiveScene::resize(QSize pixels, double pixelRatio) {
    canvas_ = {pixels, pixelRatio};
}

void LiveScene::pickAt(QPointF place) {
    stage_->pick(renderer_->pick(place * canvas_.pixelRatio / viewCanvas().pixelRatio));
}

Picture LiveScene::pictureFor(const Canvas& canvas, const Extras& extras, const PoseModel& pose) {
    stage_->observe(0, true);
    const CameraRig rig = stage_->rig;
    stage_->rig.place(pose);
    Picture picture = stage_->picture(canvas, extras);
    stage_->rig = rig;
    return picture;
}

// A renderer of its own keeps the view's exposure, and frees the large buffers afterward.
QImage LiveScene::photograph(const Canvas& canvas, const Extras& extras, const PoseModel& pose) {
    return Renderer(*simulation_)
        .photograph(pictureFor(canvas, extras, pose), 1)
        .convertToFormat(canvas.transparent ? QImage::Format_ARGB32 : QImage::Format_RGB32);
}

std::string LiveScene::figure(const Canvas& canvas, const Extras& extras, Medium medium, QSizeF millimetres,
                              const Scene& carried) {
    Renderer renderer(*simulation_);
    return figureFileOf(renderer, pictureFor(canvas, extras, {}), medium, millimetres, carried);
}

double LiveScene::secondsToDraw(const Canvas& canvas, const Extras& extras) {
    Renderer renderer(*simulation_);
    renderer.photograph(pictureFor(canvas, extras, {}), 1);  // which builds the shaders and the buffers
    const Scene& scene = simulation_->scene();
    const bool cameraMoves = !scene.keyframes.empty() || scene.view.follow || simulation_->model().view.turntable != 0;
    const Stopwatch stopwatch;
    renderer.photograph(pictureFor(canvas, extras, {.radius = stage_->rig.camera.radius * (cameraMoves ? 1.001 : 1)}),
                        1);
    return stopwatch.seconds();
}

void LiveScene::present(std::optional<Extras> extras) {
    presented_ = std::move(extras);
    if (presented_) return;
    history_ = {};
    pace = 1;
}

void LiveScene::seek(double time) {
    const auto stepAt = [&] {
        return std::max<Count>(
            0, simulation_->step() + std::llround((time - simulation_->time()) / simulation_->plan().dt));
    };
    if (history_.restore(stepAt(), *simulation_, diagnostics_->all())) {
        stage_->pick({});
        stage_->recallTrails();
    } else if (stepAt() < simulation_->step()) {
        simulation_->restart(Scene(simulation_->scene()));
        stage_->follow();
        changed_ = relaunched_ = true;
        ++status_.generation;
    }
    sought_ = stepAt();
}

void LiveScene::startRecording(const std::string& path) {
    recorder_ = std::make_unique<Recorder>(path, canvas_.pixels);
}

void LiveScene::stopRecording() {
    if (const std::unique_ptr<Recorder> recorder = std::move(recorder_)) recorder->finish();
}

void LiveScene::record(GLuint framebuffer) {
    if (!recorder_ || !recorder_->wantsFrame()) return;
    // Held here meanwhile, so that a failure ends the recording.
    std::unique_ptr<Recorder> recorder = std::move(recorder_);
    recorder->add(renderer_->read(framebuffer, canvas_.pixels),
                  Palette{simulation_->scene().view.theme == Theme::Light}.background());
    recorder_ = std::move(recorder);
}

void LiveScene::setPlaying(bool playing) {
    playing_ = playing;
    sinceFrame_.lap();
}

Frame LiveScene::nextFrame(const std::function<bool()>& somethingWaits, bool asImage) {
    std::unique_lock turn(meter_.cpuTurn(), std::defer_lock);
    if (!simulation_->backend().isCuda()) turn.lock();
    const double elapsed = sinceFrame_.lap();
    if (changed_) diagnostics_->follow();
    // A history starts from the launch itself.
    if (relaunched_) diagnostics_->update(false, status_);
    if (presented_) history_.note(*simulation_, diagnostics_->all());
    const bool seeking = sought_.has_value();
    const std::function<void()> takeSteps = [this, elapsed, somethingWaits] { advance(elapsed, somethingWaits); };
    const bool deferred = renderer_->defer(playing_ && !changed_ && !seeking && !presented_ ? takeSteps : nullptr);
    if (!deferred) standsIn_ ? sought_.reset() : takeSteps();
    // A new formula is shown before the plots have their own kernel compiled for it.
    const bool recompiled = simulation_->kernel().compilations != status_.kernel.compilations;
    if (!playing_ || !recompiled) diagnostics_->update(playing_, status_);

    const Stopwatch drawing;
    if (seeking) stage_->observe(HUGE_VAL, true);
    observe(elapsed);
    RenderTarget& target = *targets_[0];
    target.bind(canvas_.pixels);
    renderer_->draw(viewPicture(), target.framebuffer(), playing_ && !relaunched_ ? adaptationIn(elapsed) : 1);
    record(target.framebuffer());
    gl().glFinish();
    const QImage image = asImage ? target.opaqueImage() : QImage();
    simulation_->store().memory().data();  // taking the buffer back from OpenGL is a cost of drawing, not of pushing
    simulation_->backend().finish();
    std::swap(targets_[0], targets_[1]);
    status_.drawSeconds = drawing.seconds() - (deferred ? status_.pushSeconds : 0);

    describe();
    changed_ = relaunched_ = false;
    return {asImage ? 0 : target.texture().name(), image, canvas_.pixels, status_};
}

void LiveScene::advance(double elapsed, const std::function<bool()>& somethingWaits) {
    const Count fixed = simulation_->scene().view.stepsPerFrame;
    const double stepsPerSecond = stepsPerSecondOf(*simulation_);
    const Count perPress = fixed > 0 ? fixed : Count(std::clamp(stepsPerSecond / 60, 1.0, double(stepsPerFrameLimit)));
    Count due = std::exchange(stepsRequested_, 0) * perPress;
    constexpr double patience = 0.1;  // seconds
    if (playing_)
        due += fixed > 0 ? std::max<Count>(1, std::llround(pace * double(fixed)))
                         : playback_.stepsDue(elapsed, pace * stepsPerSecond);
    if (sought_) due = std::min(*sought_ - simulation_->step(), playback_.affordable(patience));
    status_.behind = playing_ && fixed == 0 && playback_.behind();

    status_.steps = 0;
    status_.pushSeconds = 0;
    const double pushesBefore = simulation_->pushes();
    while (status_.steps < due && !(status_.pushSeconds > patience && somethingWaits())) {
        if (simulation_->kernel().interpreted) simulation_->setLaunch(launch_);
        const Count steps = std::min(due - status_.steps, playback_.affordable(patience));
        const Stopwatch stopwatch;
        stage_->advance(steps);
        status_.steps += steps;
        status_.pushSeconds += stopwatch.seconds();
        // Of the whole frame: a last, short part costs far more a step, and would keep every later frame split.
        playback_.record(status_.steps, status_.pushSeconds);
    }
    if (sought_ <= simulation_->step()) sought_.reset();
    status_.secondsAStep = playback_.secondsAStep();
    status_.pushes = simulation_->pushes() - pushesBefore;
    meter_.follow(*simulation_, status_.steps);
}

/// Looks at a sample of the particles, for the colour bar, the camera and the warnings.
void LiveScene::observe(double elapsed) {
    const Scene& scene = simulation_->scene();
    const bool reviewDue = changed_ || !playing_ || sinceReview_.seconds() > 0.5;
    const double played = playing_ || status_.steps > 0 ? std::min(elapsed, 0.1) : 0;
    stage_->observe(relaunched_ ? HUGE_VAL : played, reviewDue);
    if (reviewDue) {
        sinceReview_.lap();
        simulation_->review();
        status_.warnings = simulation_->warnings();
        const Counters counters = simulation_->counters();
        status_.lost = Count(counters.losses.particles);
        status_.stopped = Count(counters.stopped);
        status_.hits.assign(counters.hits, counters.hits + scene.walls.size());
    }
    if (changed_) status_.capacity = simulation_->capacity(simulation_->float64());
}

void LiveScene::describe() {
    Simulation& simulation = *simulation_;
    status_.cuda = simulation.backend().isCuda();
    status_.device = simulation.backend().device();
    status_.whyNotCuda = simulation.whyNotCuda();
    status_.interop = renderer_->particles().interop();
    status_.whyCopying = renderer_->particles().whyCopying();
    status_.kernel = simulation.kernel();
    status_.launch = simulation.launch();
    status_.float64 = simulation.float64();
    status_.normalized = simulation.model().normalized;
    status_.draw = renderer_->mode();
    status_.camera = stage_->rig.camera;
    status_.cameraMoved = stage_->rig.moved();
    status_.highlights = stage_->shading.highlights();
    status_.behind &= !standsIn_;
    status_.particles = standsIn_ ? 0 : simulation.model().particles();
    if (standsIn_)
        std::tie(status_.warnings, status_.diagnostics, status_.pushes) =
            std::tuple(std::vector<std::string>(), nullptr, 0);
    status_.step = simulation.step();
    status_.runSteps = simulation.plan().steps;
    status_.time = simulation.time();
    status_.dt = simulation.plan().dt;
    status_.playbackSpeed = simulation.playbackSpeed();
    status_.baseline = meter_.latest();
    status_.recordedSeconds = recorder_ ? std::optional(recorder_->seconds()) : std::nullopt;
    status_.picked.reset();
    if (const std::optional<PickedOrbit>& orbit = stage_->picked()) {
        constexpr std::size_t plottedRows = 1000;
        const std::size_t source = simulation.sourceOf(orbit->id()).spec.index;
        status_.picked = std::make_shared<PickedReport>(
            orbit->id(), labelOf(simulation.scene().sources[source], source), isLost(orbit->status()),
            stage_->followsPicked, orbit->moments().back(), orbit->history({&plotted, 1}, plottedRows));
    }
}

}  // namespace larmor
