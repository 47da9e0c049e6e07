#include "cli/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "lab/studies.h"
#include "scene/field_library.h"
#include "scene/key_manual.h"
#include "scene/loader.h"
#include "support/interrupt.h"
#include "support/progress_bar.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr int runFailed = 1;
constexpr int inputWrong = 2;

template <class Target>
CLI::Option* addCount(CLI::App& command, const std::string& flag, Target& target, Count least, Count limit,
                      const std::string& help) {
    const auto store = [=, &target](const std::string& typed) { target = countOf(typed, {flag}, least, limit); };
    return command.add_option_function<std::string>(flag, store, help)->type_name("N");
}

void addMachineOptions(CLI::App& command, BackendChoice& backend, int& device, int& threads) {
    const auto setBackend = [&backend](const std::string& name) {
        backend = BackendChoice(std::ranges::find(backendNames, name) - backendNames.begin());
    };
    command.add_option_function<std::string>("--backend", setBackend, "Where to compute; auto is CUDA if it can run")
        ->transform(CLI::IsMember(backendNames, CLI::ignore_case))
        ->type_name("");
    constexpr Count large = 1 << 16;
    addCount(command, "--device", device, 0, large, "The CUDA device (default: 0)");
    addCount(command, "--threads", threads, 1, large, "CPU threads (default and most: one a core)");
}

void addSceneOptions(CLI::App& command, SceneOptions& options, bool sceneRequired) {
    command
        .add_option("scene", options.scene,
                    "A scene file, a file of fields or particles, or a built-in scene: " +
                        listAlternatives(builtInSceneNames()))
        ->required(sceneRequired)
        ->type_name("");
    LaunchSettings& launch = options.launch;
    addCount(command, "--particles", options.particles, 1, particleLimit, "The total, shared among the sources");
    addCount(command, "--steps", options.steps, 0, stepLimit, "The length of the run");
    addMachineOptions(command, launch.backend, launch.device, launch.shape.threads);
    addCount(command, "--block-size", launch.shape.blockSize, 1, blockSizeLimit, "CUDA threads a block (default: 256)");
    addCount(command, "--steps-per-launch", launch.stepsPerLaunch, 1, stepsPerLaunchLimit,
             "Steps between loading and storing a particle (default: 1000)");
    command
        .add_option("--set", options.overrides,
                    "Changes any scene key, as in run.dt=1e-3; += adds to a list; may be repeated")
        ->type_name("KEY=VALUE")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->allow_extra_args(false);
    command.add_flag("--json", options.json, "Prints the result as JSON");
}

void addRunOptions(CLI::App& command, RunOptions& options) {
    addSceneOptions(command, options, true);
    command.add_option("-o,--output", options.output, "Writes the end state as CSV, openPMD or VTK; or a scan's table")
        ->type_name("F.csv|F.h5|F.pvd");
    addCount(command, "--every", options.every, 1, stepLimit, "With -o: a snapshot every N steps from step 0");
    command.add_flag("--only-lost", options.choice.onlyLost, "With -o: leaves out the particles that are not lost");
    command.add_flag("--details", options.choice.details,
                     "With -o: adds the wall, the magnetic moment, and the time, place, energy and pitch at birth");
    command.add_option("--ids", options.choice.subset.ids, "With -o: only these particles, as in 0-99,250")
        ->type_name("LIST");
    addCount(command, "--sample", options.choice.subset.sample, 1, particleLimit,
             "With -o: only N particles, evenly through the ids")
        ->excludes("--ids");
    command
        .add_option("--checkpoint", options.checkpoint,
                    "Saves the run's state every minute, when interrupted, and at the end")
        ->type_name("FILE");
    addCount(command, "--checkpoint-every", options.checkpointEvery, 1, stepLimit,
             "Every N steps instead, rounded up to whole launches");
    command.add_flag("--resume", options.resume, "Goes on from the checkpoint, if there is one");
    command.add_option("--tables", options.tables, "Writes every diagnostic, and every hit on a wall, as CSV")
        ->type_name("FOLDER");
    command.add_flag("--measure", options.measure, "Works out the scene's measures, beside their theory");
    command
        .add_option("--scan", options.scan,
                    "Runs once for each value of a scene key, and tabulates the losses and each wall's share")
        ->type_name("KEY=A,B,C|KEY=FIRST:LAST:STEP")
        ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
        ->excludes("--every", "--only-lost", "--details", "--tables", "--ids", "--sample", "--checkpoint");
    command.add_flag("--check-accuracy", options.checkAccuracy,
                     "Runs a sample again in float64 with far shorter steps, and says how far to believe the run");
}

void addPictureOptions(CLI::App& command, SceneOptions& options, bool sceneRequired) {
    addSceneOptions(command, options, sceneRequired);
    addCount(command, "--steps-per-frame", options.stepsPerFrame, 1, stepsPerFrameLimit, "Replaces the playback speed");
}

void addWindowOptions(CLI::App& app, WindowOptions& options) {
    options.scene = openingScene;
    addPictureOptions(app, options, false);
    addCount(app, "--frames", options.frames, 1, stepLimit, "Quits after showing this many frames");
    app.add_option("--present", options.lecture, "Presents these scenes on the full screen; PageDown goes on")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->type_name("SCENE")
        ->excludes("scene");
    app.add_option("--lab", options.lab, "Opens the kernel lab, and runs a study")
        ->type_name("STUDY")
        ->excludes("--frames", "--present");
    app.add_option("--screenshot", options.screenshot,
                   "With --frames or --lab: saves a picture of the whole window at the end, and quits")
        ->type_name("F.png");
}

void addRenderOptions(CLI::App& command, RenderOptions& options) {
    addPictureOptions(command, options, true);
    command
        .add_option(
            "-o,--output", options.output,
            "A picture (.png), a figure (.pdf, .svg), a video (.mp4, .webm, .gif), or a sequence (frame-%04d.png)")
        ->type_name("FILE")
        ->required();
    command
        .add_option("--size", options.size,
                    "In pixels (default: the scene's, or 1920x1080) or, for a figure, as in 86x60mm")
        ->type_name("WxH");
    addCount(command, "--font-size", options.fontSize, 5, 24, "A figure's smallest type, in points (default: 7)");
    command.add_flag("--title", options.title, "Puts the title on a figure");
    addCount(command, "--fps", options.fps, 1, fpsLimit, "Frames a second (default: the scene's, or 30)");
    command.add_option("--seconds", options.seconds, "The length of the clip; a picture is then its last frame")
        ->type_name("S");
    constexpr Count mostSamples = 4;
    addCount(command, "--supersample", options.supersample, 1, mostSamples,
             "Samples along each side of a pixel (default: 2 in a picture, 1 in a clip)");
    command.add_flag("--transparent", options.transparent, "Leaves out a PNG's background");
    command.add_flag("--progress", options.progress, "Prints a line to standard error for each frame");
}

void addBenchOptions(CLI::App& command, BenchOptions& options) {
    command.add_option("study", options.studies, "Any of " + listAlternatives(lab::studyNames()) + " (default: all)")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->type_name("");
    std::map<std::string, std::vector<std::string>> meanings;
    for (const lab::Study* study : lab::allStudies()) {
        for (const lab::Knob& knob : study->knobs)
            meanings[knob.name].push_back(fmt::format("{}: {} ({})", study->name, knob.label, knob.usualInWords()));
    }
    // Each study checks its own range.
    for (const auto& [name, lines] : meanings)
        addCount(command, "--" + name, options.knobs[name], 0, particleLimit,
                 fmt::format("{}", fmt::join(lines, "\n")));
    lab::LabSettings& settings = options.settings;
    addMachineOptions(command, settings.backend, settings.device, settings.threads);
    command.add_option("--scene", options.scene, "jobs: Times this scene in place of the study's own")
        ->type_name("SCENE");
    command.add_option("--kernel", options.kernels, "Adds a kernel of your own to the study; may be repeated")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->allow_extra_args(false)
        ->type_name("F.cu");
    command
        .add_option_function<std::string>(
            "--template", [&](const std::string& name) { options.templateOf = name; }, "Prints a kernel to start from")
        ->expected(0, 1)
        ->type_name("[VARIANT]");
    command.add_flag("--trial", options.trial)->group("");  // for the child that runs a user's kernel
    command.add_flag("--flush-l2", settings.method.flushL2, "Empties the GPU's L2 cache before each run");
    command.add_flag("--once", settings.method.once,
                     "Times each row once and measures no ceilings: for a sanitizer or a profiler");
    command.add_option("-o,--output", options.output, "Saves the rows and the machine's description")
        ->type_name("F.json|F.csv");
    command.add_flag("--json", options.json, "Prints the result as JSON");
}

int parseAndRun(int argc, const char* const* argv, const GraphicalCommands& graphical) {
    const bool window = bool(graphical.window);
    CLI::App app("Larmor traces charged particles through electric and magnetic fields.",
                 window ? "larmor" : "larmor-cli");
    app.set_version_flag("--version", "larmor " LARMOR_VERSION);
    app.require_subcommand(0, 1);
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);

    WindowOptions windowOptions;
    RenderOptions renderOptions;
    if (window) {
        addWindowOptions(app, windowOptions);
        addRenderOptions(*app.add_subcommand("render", "Makes a picture or a video with no display"), renderOptions);
    }

    RunOptions runOptions;
    CLI::App* run = app.add_subcommand("run", "Runs a scene with no display");
    addRunOptions(*run, runOptions);

    FieldOptions fieldOptions;
    CLI::App* field = app.add_subcommand("field", "Prints the field at a point");
    addSceneOptions(*field, fieldOptions, true);
    field->add_option("--at", fieldOptions.at, "The point")->type_name("X,Y,Z")->required();
    field->add_option("--time", fieldOptions.time, "The time (default: 0)")->type_name("T");

    BenchOptions benchOptions;
    CLI::App* bench = app.add_subcommand("bench", "The kernel lab: measures and explains benchmark kernels");
    addBenchOptions(*bench, benchOptions);

    bool infoJson = false;
    CLI::App* info = app.add_subcommand("info", "Prints the version, the devices and why a back end is unavailable");
    info->add_flag("--json", infoJson, "Prints the result as JSON");
    bool models = false, keys = false;
    info->add_flag("--models", models, "Prints the reference of the field models, in Markdown")->excludes("--json");
    info->add_flag("--keys", keys, "Prints the reference of the scene's keys, in Markdown")
        ->excludes("--json", "--models");

    try {
        app.parse(argc, argv);
    } catch (const CLI::ExtrasError& error) {
        const bool commandMissing = !window && app.get_subcommands().empty();
        throw InputError(fmt::format("{}. {}", error.what(),
                                     commandMissing
                                         ? "The command comes first: run, field, bench or info. Only larmor has render"
                                         : "--help lists the flags, and --set KEY=VALUE changes any key of the scene"));
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : inputWrong;
    }
    if (!app.get_subcommands().empty() && !app.parse_order().empty()) {
        throw InputError(
            fmt::format("{} must come first, before its scene and flags", app.get_subcommands()[0]->get_name()));
    }
    if (*run) {
        runCommand(runOptions);
    } else if (*field) {
        fieldCommand(fieldOptions);
    } else if (*bench) {
        benchCommand(benchOptions);
    } else if (models || keys) {
        fmt::print("{}", models ? fieldLibraryManual() : keyManual());
    } else if (*info) {
        infoCommand(infoJson);
    } else if (window) {
        app.got_subcommand("render") ? graphical.render(renderOptions) : graphical.window(windowOptions);
    } else {
        throw InputError("a command is needed: run, field, bench or info. --help says more");
    }
    if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
    return 0;
}

}  // namespace

int runCommandLine(int argc, const char* const* argv, const GraphicalCommands& graphical) {
    std::signal(SIGXFSZ, SIG_IGN);  // a file past its size limit is then an error with a message, as a full disk is
    std::optional<ProgressBar> bar;
    const ImportWatcher watcher([&](const std::string& /*path*/, double share) {
        if (share == 1) return bar.reset();
        if (wasInterrupted()) throw Error("interrupted while reading a file");
        (bar ? *bar : bar.emplace()).show(share);
    });
    try {
        return parseAndRun(argc, argv, graphical);
    } catch (const InputError& error) {
        fmt::print(stderr, "{}\n", error.what());
        return inputWrong;
    } catch (const std::exception& error) {
        fmt::print(stderr, "larmor: {}\n", causeOf(error));
        return runFailed;
    }
}

}  // namespace larmor
