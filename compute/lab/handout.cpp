#include "lab/handout.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <regex>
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
    return extent.volume() == extent.x ? std::to_string(extent.x) : "dim3" + textOf(extent);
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

std::string piece(const std::string& name) {
    return std::string(resourceText("resources/lab/handouts/" + name + ".cu.in"));
}

/// In their order, since the earlier ones may bring in the later.
std::string filledIn(std::string text, const std::vector<std::pair<std::string, std::string>>& values) {
    for (const auto& [name, value] : values) {
        for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos; at += value.size())
            text.replace(at, name.size(), value);
    }
    return text;
}

/// With its layout and its literals written out.
std::string plainBoris(const Variant& variant, const std::string& function) {
    const std::string suffix = variant.kernel.ends_with("float>") ? "f" : "";
    const bool builtIn = variant.name.starts_with("float");
    const auto member = [&](const std::string& axis) {
        return variant.interleaved ? "[i]." + axis : "." + axis + "[i]";
    };
    const std::string vector =
        fmt::format("struct {}Vector {{\n    float x, y, z;\n}};\n\n", variant.padded ? "alignas(16) " : "");
    return filledIn(piece("plain-boris"),
                    {{"@STEPS@", piece("plain-" + function)},
                     {"@STEP@", function == "borisInMemory" ? piece("plain-step") : ""},
                     {"@KERNEL@", function},
                     {"@TYPE@", builtIn               ? ""
                                : variant.interleaved ? vector
                                                      : "struct Arrays {\n    float *x, *y, *z;\n};\n\n"},
                     {"@ARRAY@", builtIn               ? variant.name.substr(0, 6) + "*"
                                 : variant.interleaved ? "Vector*"
                                                       : "Arrays"},
                     {"@X@", member("x")},
                     {"@Y@", member("y")},
                     {"@Z@", member("z")},
                     {"@HALF@", "0.5" + suffix},
                     {"@ONE@", "1.0" + suffix}});
}

/// With its template's argument put in, and only the declarations that it needs.
std::string plainKernel(const Variant& variant, const std::string& function) {
    std::string all;
    for (const File& file : filesOf(variant)) all += file.path.ends_with("both_sides.h") ? "" : file.body;
    all = filledIn(all, {{"BOTH_SIDES", "__device__"}, {"UNROLLED", "#pragma unroll"}});
    if (std::smatch match; std::regex_search(all, match, std::regex(R"(template <class (\w+)>\n(?=__global__))"))) {
        const std::string argument =
            variant.kernel.substr(function.size() + 1, variant.kernel.size() - function.size() - 2);
        all = match.prefix().str() +
              std::regex_replace(match.suffix().str(), std::regex("\\b" + match.str(1) + "\\b"), argument);
    }
    std::vector<std::string> declarations(1);
    for (const std::string& line : splitAt(all, '\n')) {
        std::string& last = declarations.back();
        last += line + '\n';
        if (line.empty() && std::ranges::count(last, '{') == std::ranges::count(last, '}')) declarations.emplace_back();
    }
    std::string kept;
    for (const std::string& each : std::views::reverse(declarations)) {
        const std::string code =
            std::regex_replace(each, std::regex(R"(//.*|template <.*|(alignas|__\w+__)\(.*?\))"), "");
        std::smatch name;
        if (!std::regex_search(code, name, std::regex(R"((\w+) ?[({\[=])"))) continue;
        if (name.str(1) == function || std::regex_search(kept, std::regex("\\b" + name.str(1) + "\\b")))
            kept.insert(0, each);
    }
    return kept.substr(0, kept.size() - 1);
}

}  // namespace

std::string listingOf(const Variant& variant) {
    if (!variant.scene.empty()) return variant.scene;
    const std::string function = variant.kernel.substr(0, variant.kernel.find('<'));
    if (function.starts_with("borisIn") || function == "borisGroupedLoads") return plainBoris(variant, function);
    if (variant.canBeCopied()) return plainKernel(variant, function);
    std::vector<File> files = filesOf(variant);
    std::ranges::reverse(files);
    return joined(files);
}

std::string handoutOf(const Study& study, const Variant& variant, const Row& row) {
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
    return filledIn(piece("frame"), values);
}

}  // namespace larmor::lab
