#pragma once

#include <map>
#include <string>

#include "lab/lab.h"
#include "run/run_options.h"

namespace larmor {

struct FieldOptions : SceneOptions {
    std::string at;
    std::string time = "0";
};

struct WindowOptions : SceneOptions {
    std::optional<Count> frames;
    std::string screenshot;
    std::string lab;                   ///< a study to open and run
    std::vector<std::string> lecture;  ///< the scenes to present
};

struct RenderOptions : SceneOptions {
    std::string output;
    std::string size;
    std::optional<Count> fps;
    std::string seconds;
    std::optional<Count> supersample;
    std::optional<Count> fontSize;
    bool title = false;
    bool transparent = false;
    bool progress = false;
};

struct BenchOptions {
    std::vector<std::string> studies;
    std::map<std::string, std::optional<Count>> knobs;
    lab::LabSettings settings;
    std::string scene;  ///< to time in place of the built-in jobs
    std::vector<std::string> kernels;
    std::optional<std::string> templateOf;  ///< a variant; empty for the usual one
    bool trial = false;
    std::string output;
    bool json = false;
};

void runCommand(const RunOptions& options);
void fieldCommand(const FieldOptions& options);
void benchCommand(const BenchOptions& options);
void infoCommand(bool json);

}  // namespace larmor
