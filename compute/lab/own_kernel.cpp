#include "lab/own_kernel.h"

#include <unistd.h>

#include <filesystem>
#include <regex>

#include "lab/ceilings.h"
#include "lab/handout.h"
#include "lab/report_file.h"
#include "lab/studies.h"
#include "support/child_process.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

constexpr unsigned secondsLimit = 15;

/// From a line such as "// threads: 128". Empty if there is none.
std::string settingIn(const OwnKernel& kernel, const std::string& name) {
    const std::regex line("// {0,9}" + name + " {0,9}[:=] {0,9}([-,.\\w]{1,40})", std::regex::icase);
    std::smatch match;
    return std::regex_search(kernel.text, match, line) ? match.str(1) : "";
}

Count countIn(const OwnKernel& kernel, const std::string& name, Count usual) {
    const std::string text = settingIn(kernel, name);
    if (text.empty() || equalIgnoringCase(text, "same")) return usual;
    if (!std::regex_match(text, std::regex("[1-9][0-9]{0,9}")))
        throw InputError({.file = kernel.name, .key = name},
                         "expected 'same' or a whole number above 0, not '" + text + "'");
    return std::stoll(text);
}

Variant variantOf(const OwnKernel& kernel) {
    const Study& study = studyNamed(kernel.study);
    const Variant* original = study.variant(settingIn(kernel, "copy of"));
    if (original == nullptr || !original->canBeCopied())
        throw InputError(
            {kernel.name},
            fmt::format("it needs a line '// copy of: VARIANT' that names a GPU variant of {}; --template prints one",
                        study.name));
    Variant own = *original;
    own.own = {
        "#line 1 \"" + std::regex_replace(kernel.name, std::regex(R"(["\\\r\n])"), "_") + "\"\n" + kernel.text + "\n",
        "mine"};
    return own;
}

}  // namespace

std::string templateOf(const Study& study, const Variant& variant) {
    const std::string plain = std::regex_replace(
        listingOf(variant), std::regex(variant.kernel.substr(0, variant.kernel.find('<')) + R"(\()"), "mine(");
    return fmt::format(
        "// Your kernel for the study {}. Keep its name and its parameters.\n// copy of: {}\n// blocks: same\n// "
        "threads: same\n\n{}",
        study.name, variant.name, plain);
}

void checkOwnKernel(const OwnKernel& kernel) {
    if (kernel.text.size() > ownKernelBytesLimit)
        throw InputError({kernel.name}, "this is past the limit of " + counted(ownKernelBytesLimit, "byte"));
    const Variant variant = variantOf(kernel);
    for (const char* name : {"blocks", "threads"}) countIn(kernel, name, 1);
    try {
        checkCompiles(variant.own);
    } catch (const Error& error) {
        throw InputError({kernel.name}, error.what());
    }
}

const Row* originalOf(const Results& results, const std::string& variant) {
    const auto first = std::ranges::find(results.rows(), variant, &Row::variant);
    return first == results.rows().end() ? nullptr : results.last((*first)->part, variant);
}

void measureOwnKernel(const OwnKernel& kernel, Report& report, const LabSettings& settings,
                      const std::function<void()>& poll) {
    const Variant variant = variantOf(kernel);
    std::erase_if(report.kernels,
                  [&](const OwnKernel& old) { return old.study == kernel.study && old.name == kernel.name; });
    std::erase_if(report.rows, [&](const Row& old) {
        return old.study == kernel.study && old.part == ownPart && old.label == kernel.name;
    });
    const Row* original = originalOf(Results(report, kernel.study), variant.name);
    Row row = original != nullptr ? *original : studyNamed(kernel.study).row(ownPart, variant.name, 0);
    std::tie(row.part, row.label, row.skipped) =
        std::tuple(ownPart, kernel.name, original != nullptr ? "" : "it compiles, but no GPU is in use");
    row.launch.grid.x = countIn(kernel, "blocks", row.launch.grid.x);
    row.launch.block.x = countIn(kernel, "threads", row.launch.block.x);
    row.timing = {1, 1, 1};
    row.share = row.speedUp = 0;
    if (original != nullptr) {
        std::vector<std::string> command{std::filesystem::read_symlink("/proc/self/exe").replace_filename("larmor-cli"),
                                         "bench", "--trial", "--device", std::to_string(settings.device)};
        if (settings.method.flushL2) command.emplace_back("--flush-l2");
        if (settings.method.once) command.emplace_back("--once");
        const auto reply = outputOfChild(
            command, jsonOf({.machine = report.machine, .rows = {row}, .kernels = {kernel}}), secondsLimit, poll);
        if (reply && !reply->empty()) {
            row = parseReport(*reply, kernel.name).rows.at(0);
        } else {
            row.skipped = reply ? "its process crashed; check that its parameters are as they were"
                                : fmt::format("it had not ended after {} s, and was stopped; look for an endless loop",
                                              secondsLimit);
        }
    }
    if (row.counts()) placeUnderCeiling(row, variant.runs, report);
    if (row.counts() && original != nullptr) row.speedUp = original->speedUp * original->seconds() / row.seconds();
    report.rows.push_back(row);
    report.kernels.push_back(kernel);
}

std::string answerTrial(const std::string& request, const LabSettings& settings) {
    alarm(2 * secondsLimit);  // or an endless kernel would outlive a parent that was killed
    Report report = parseReport(request, "the trial");
    Row& row = report.rows.at(0);
    try {
        const Workbench bench{openGpu(settings.device, true), settings.device};
        const Variant variant = variantOf(report.kernels.at(0));
        const std::unique_ptr<Problem> problem = studyNamed(row.study).prepare(bench, row);
        Variant checked = variant;
        checked.own.checked = true;
        Row rehearsal = row;
        const auto measure = [&](Row& measured, const Variant& kernel, Method method) {
            RowMeter(bench, report.machine, method, [] {}).measure(measured, kernel, problem->job(kernel, measured));
        };
        measure(rehearsal, checked, {.once = true});
        measure(row, variant, settings.method);
    } catch (const Error& error) {
        row.skipped = std::string(error.what()).substr(0, 250);
    }
    return jsonOf(report);
}

}  // namespace larmor::lab
