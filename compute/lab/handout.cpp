#include "lab/handout.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/resources.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

struct File {
    std::string path;
    std::string body;
};

/// Appends the files that `text` includes, then `text` itself. What only makes them headers is left out.
void gather(const std::string& path, std::string_view text, std::set<std::string>& seen, std::vector<File>& files) {
    constexpr std::string_view include = "#include \"";
    std::string body;
    for (const std::string& line : splitAt(text, '\n')) {
        if (line.starts_with(include)) {
            const std::string header = "compute/" + line.substr(include.size(), line.rfind('"') - include.size());
            if (seen.insert(header).second) gather(header, resourceText(header), seen, files);
        } else if (line != "#pragma once" && line.find("namespace larmor::lab") == std::string::npos &&
                   !(line.empty() && (body.empty() || body.ends_with("\n\n")))) {
            body += line + '\n';
        }
    }
    files.push_back({path, body.ends_with("\n\n") ? body : body + '\n'});
}

/// Each comes after those that it needs.
std::vector<File> filesOf(const Variant& variant) {
    std::set<std::string> seen;
    std::vector<File> files;
    if (variant.generated) {
        gather("generated from the scene", variant.generated(), seen, files);
    } else {
        const std::string path = "compute/lab/kernels/" + variant.file;
        gather(path, resourceText(path), seen, files);
    }
    return files;
}

std::string joined(const std::vector<File>& files) {
    std::string text;
    for (const File& file : files) text += fmt::format("// ---- {} ----\n\n{}", file.path, file.body);
    return text;
}

std::string dim3Of(const Triple& extent) {
    if (extent.z > 1) return fmt::format("dim3({}, {}, {})", extent.x, extent.y, extent.z);
    return extent.y > 1 ? fmt::format("dim3({}, {})", extent.x, extent.y) : std::to_string(extent.x);
}

std::string flagsFor(Runs runs) {
    switch (runs) {
        case Runs::Scalar: return "-Xcompiler -O3,-fno-tree-vectorize";
        case Runs::Simd: return "-Xcompiler -O3,-march=native";
        case Runs::AllCores: return "-Xcompiler -O3,-march=native,-fopenmp";
        default: return "-arch=native";
    }
}

std::string callOf(const Study& study, const Variant& variant) {
    if (!variant.call.empty()) return variant.call;
    return variant.onGpu() ? study.gpuCall
                           : "onCores(n, [&](long long first, long long last) { " + study.cpuCall + " });";
}

}  // namespace

std::string listingOf(const Variant& variant) {
    if (!variant.scene.empty()) return variant.scene;
    std::vector<File> files = filesOf(variant);
    std::ranges::reverse(files);
    return joined(files);
}

std::string handoutOf(const Study& study, const Variant& variant, const Row& row) {
    const auto piece = [](const std::string& name) {
        return std::string(resourceText("resources/lab/handouts/" + name + ".cu.in"));
    };
    std::string text = piece("frame");
    // In this order, since the earlier ones may bring in the later.
    const std::vector<std::pair<std::string, std::string>> values{
        {"@MAIN@", piece(variant.handout.empty() ? study.name : variant.handout)},
        {"@SET_UP@", variant.setUp},
        {"@CALL@", callOf(study, variant)},
        {"@KERNEL@", variant.kernel},
        {"@LAUNCH@", dim3Of(row.launch.grid) + ", " + dim3Of(row.launch.block)},
        {"@SIZE@", std::to_string(row.size)},
        {"@STEPS@", std::to_string(row.steps)},
        {"@ROWS@", std::to_string(row.matrixRows)},
        {"@THREADS@", std::to_string(row.cuda ? row.launch.threads() : 1)},
        {"@CORES@", std::to_string(std::max(row.threads, 1))},
        {"@ON_GPU@", variant.onGpu() ? "true" : "false"},
        {"@QUESTION@", study.question},
        {"@LABEL@", variant.label},
        {"@FLAGS@", flagsFor(variant.runs)},
        {"@SOURCE@", joined(filesOf(variant))},
        {"    \n", ""}};
    for (const auto& [name, value] : values) {
        for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos; at += value.size())
            text.replace(at, name.size(), value);
    }
    return text;
}

}  // namespace larmor::lab
