#include "lab/report_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/input_file.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format = 1;
constexpr std::size_t bytesLimit = 4'000'000;  // all the studies take a twentieth of this
constexpr std::size_t textLimit = 300;

/// Calls `field(key, member)` for each key that is both written and read.
void visitKeys(Machine& machine, const auto& field) {
    field("cpu", machine.cpu);
    field("cores", machine.cores);
    field("simd", machine.simd);
    field("cpu_cache_bytes", machine.cpuCacheBytes);
    field("gpu", machine.gpu);
    field("architecture", machine.architecture);
    field("multiprocessors", machine.multiprocessors);
    field("threads_per_multiprocessor", machine.threadsPerMultiprocessor);
    field("gpu_memory_bytes", machine.gpuMemoryBytes);
    field("l2_bytes", machine.l2Bytes);
}

void visitKeys(Ceiling& ceiling, const auto& field) {
    field("name", ceiling.name);
    field("label", ceiling.label);
    field("value", ceiling.value);
    field("unit", ceiling.unit);
}

void visitPlan(auto& row, const auto& field) {
    field("study", row.study);
    field("part", row.part);
    field("variant", row.variant);
    field("label", row.label);
    field("size", row.size);
    field("steps", row.steps);
    field("matrix_rows", row.matrixRows);
    field("grid", row.launch.grid);
    field("block", row.launch.block);
    field("threads", row.threads);
}

void visitResult(auto& row, const auto& field) {
    field("seconds", row.timing.median);
    field("seconds_low", row.timing.low);
    field("seconds_high", row.timing.high);
    field("samples", row.timing.samples);
    field("correct", row.correct);
    field("cache", row.cache);
    field("bytes", row.bytes);
    field("operations", row.operations);
    field("footprint_bytes", row.footprint);
    field("ceiling", row.ceiling);
    field("share_of_ceiling", row.share);
    field("baseline", row.baseline);
    field("speed_up", row.speedUp);
    field("registers", row.registers);
    field("occupancy", row.occupancy);
}

struct Writer {
    Json& object;

    void operator()(const char* key, const auto& value) const { object[key] = value; }
    void operator()(const char* key, const Triple& value) const { object[key] = {value.x, value.y, value.z}; }
};

Json objectOf(const Row& row) {
    Json object;
    const Writer write{object};
    visitPlan(row, write);
    write("backend", row.cuda ? "cuda" : "cpu");
    if (!row.skipped.empty()) {
        write("reason", row.skipped);
        return object;
    }
    visitResult(row, write);
    write("mismatch", row.mismatch);
    write("spread", row.timing.spread());
    write("bytes_per_second", row.bytes / row.seconds());
    write("operations_per_second", row.operations / row.seconds());
    write("pushes", row.pushes);
    write("pushes_per_second", row.pushes / row.seconds());
    for (const char* key : {"share_of_ceiling", "speed_up", "pushes", "pushes_per_second"}) {
        if (object[key] == 0) object[key] = nullptr;
    }
    for (const char* key : figureNames) object[key] = row.figures.contains(key) ? Json(row.figures.at(key)) : Json();
    return object;
}

Json keysOf(auto owner) {
    Json object;
    visitKeys(owner, Writer{object});
    return object;
}

std::string cellOf(const Json& value) {
    if (value.is_null()) return "";
    if (value.is_array()) return fmt::format("{}", fmt::join(value.get<std::vector<Count>>(), " "));
    return value.is_string() ? csvCell(value.get<std::string>()) : value.dump();
}

/// Reads the keys of one object, and names the place of any that is wrong.
struct Reader {
    const Json& object;
    Place place;

    [[noreturn]] void fail(const std::string& key, const std::string& cause) const {
        throw InputError({.file = place.file, .key = place.key + key}, cause);
    }

    const Json& at(const char* key) const {
        if (!object.is_object() || !object.contains(key))
            fail(key, "this is missing, so the file is not a whole result of the kernel lab");
        return object[key];
    }

    double number(const char* key, const Json& value, double limit) const {
        if (!value.is_number() || value < 0) fail(key, "expected a number, 0 or more");
        if (value > limit) fail(key, fmt::format("this is past the limit of {:g}", limit));
        return value;
    }

    void operator()(const char* key, double& value) const {
        constexpr double limit = 1e24;
        value = at(key).is_null() ? 0 : number(key, at(key), limit);
        if (value < 1 / limit) value = 0;
    }

    void operator()(const char* key, int& value) const { value = int(number(key, at(key), 1e9)); }
    void operator()(const char* key, Count& value) const { value = Count(number(key, at(key), 1e12)); }

    void operator()(const char* key, bool& value) const {
        if (!at(key).is_boolean()) fail(key, "expected true or false");
        value = at(key);
    }

    void operator()(const char* key, std::string& value, std::size_t limit = textLimit) const {
        if (!at(key).is_string()) fail(key, "expected text");
        value = at(key);
        if (value.size() > limit) fail(key, "this is past the limit of " + counted(Count(limit), "byte"));
    }

    void operator()(const char* key, Triple& value) const {
        const Json& list = at(key);
        if (!list.is_array() || list.size() != 3) fail(key, "expected three numbers");
        value = {Count(number(key, list[0], 1e12)), Count(number(key, list[1], 1e12)),
                 Count(number(key, list[2], 1e12))};
        if (value.x == 0 || value.y == 0 || value.z == 0) fail(key, "each of the three must be 1 or more");
    }

    void each(const char* key, const std::function<void(const Reader&)>& read) const {
        if (!at(key).is_array()) fail(key, "expected a list");
        int index = 0;
        for (const Json& item : at(key)) read({item, {.file = place.file, .key = fmt::format("{}.{}.", key, index++)}});
    }
};

/// Adds a row by its `order`, which puts those that were not run back among the others.
Row& readPlan(const Reader& read, std::multimap<int, Row>& rows) {
    int order = 0;
    read("order", order);
    Row& row = rows.emplace(order, Row{})->second;
    visitPlan(row, read);
    std::string backend;
    read("backend", backend);
    if (backend != "cpu" && backend != "cuda") read.fail("backend", "expected cpu or cuda");
    row.cuda = backend == "cuda";
    double threads = 1;
    for (const Triple& extent : {row.launch.grid, row.launch.block})
        threads *= double(extent.x) * double(extent.y) * double(extent.z);
    if (threads > 0x1p62) read.fail("grid", "this launch is past the limit of 2^62 threads");
    return row;
}

Json parseJson(std::string_view text, const std::string& name) {
    try {
        constexpr int depthLimit = 8;
        return Json::parse(text, [&](int depth, Json::parse_event_t, Json&) {
            if (depth > depthLimit)
                throw InputError({name}, fmt::format("this nests past the limit of {} levels", depthLimit));
            return true;
        });
    } catch (const Json::exception& error) {
        const std::string what = error.what();
        throw InputError({name}, "only results that were saved as JSON can be opened, and this is not valid JSON: " +
                                     what.substr(what.find("] ") + 2, textLimit));
    }
}

}  // namespace

std::string jsonOf(const Report& report) {
    std::vector<std::string> ceilings, rows, skipped, kernels;
    for (const auto& [study, name, text] : report.kernels)
        kernels.push_back(Json{{"study", study}, {"name", name}, {"text", text}}.dump());
    for (const Ceiling& ceiling : report.ceilings) ceilings.push_back(keysOf(ceiling).dump());
    for (const Row& row : report.rows) {
        Json object = objectOf(row);
        object["order"] = rows.size() + skipped.size();
        (row.skipped.empty() ? rows : skipped).push_back(object.dump());
    }
    return fmt::format(
        "{{\"format\":{},\"version\":{},\"date\":{},\n\"machine\":{},\n\"ceilings\":[\n{}],\n\"rows\":[\n{}],"
        "\n\"skipped\":[\n{}],\n\"kernels\":[{}]}}\n",
        format, Json(report.version).dump(), Json(report.date).dump(), keysOf(report.machine).dump(),
        fmt::join(ceilings, ",\n"), fmt::join(rows, ",\n"), fmt::join(skipped, ",\n"), fmt::join(kernels, ",\n"));
}

std::string csvOf(const Report& report) {
    Json blank = objectOf(Row{});
    blank["reason"] = nullptr;
    for (Json& value : blank) value = nullptr;
    blank.update(keysOf(report.machine));
    blank.update({{"version", report.version}, {"date", report.date}});
    std::vector<std::string> cells;
    for (const auto& column : blank.items()) cells.push_back(column.key());
    std::string text = fmt::format("{}\n", fmt::join(cells, ","));
    for (const Row& row : report.rows) {
        Json line = blank;
        line.update(objectOf(row));
        std::transform(line.begin(), line.end(), cells.begin(), cellOf);
        text += fmt::format("{}\n", fmt::join(cells, ","));
    }
    return text;
}

void checkReportName(const std::string& path) {
    if (!hasExtension(path, ".json") && !hasExtension(path, ".csv"))
        throw InputError({path}, "the name must end in .json or .csv");
}

std::string textFor(const Report& report, const std::string& path) {
    checkReportName(path);
    return hasExtension(path, ".csv") ? csvOf(report) : jsonOf(report);
}

Report parseReport(std::string_view json, const std::string& name) {
    const Json document = parseJson(json, name);
    const Reader read{document, {name}};
    int savedFormat = 0;
    read("format", savedFormat);
    if (savedFormat > format)
        read.fail("format",
                  fmt::format("this is format {}, from a newer Larmor; this one reads up to {}", savedFormat, format));
    Report report{.file = std::filesystem::path(name).filename()};
    read("version", report.version);
    read("date", report.date);
    visitKeys(report.machine, Reader{read.at("machine"), {.file = name, .key = "machine."}});
    read.each("ceilings", [&](const Reader& item) {
        visitKeys(report.ceilings.emplace_back(), item);
        if (report.ceilings.back().value == 0) item.fail("value", "expected a number above 0");
    });
    std::multimap<int, Row> rows;
    read.each("rows", [&](const Reader& item) {
        Row& row = readPlan(item, rows);
        visitResult(row, item);
        if (item.object.contains("pushes")) item("pushes", row.pushes);
        if (item.object.contains("mismatch")) item("mismatch", row.mismatch);
        for (const char* key : figureNames) {
            if (item.object.contains(key) && !item.at(key).is_null()) item(key, row.figures[key]);
        }
        const Timing& time = row.timing;
        if (!(0 < time.low && time.low <= time.median && time.median <= time.high))
            item.fail("seconds", "expected 0 < seconds_low ≤ seconds ≤ seconds_high");
        if (!row.correct) row.speedUp = row.share = 0;
    });
    read.each("skipped", [&](const Reader& item) {
        Row& row = readPlan(item, rows);
        item("reason", row.skipped);
        if (row.skipped.empty()) item.fail("reason", "this is empty");
    });
    if (document.contains("kernels")) {
        read.each("kernels", [&](const Reader& item) {
            OwnKernel& kernel = report.kernels.emplace_back();
            item("study", kernel.study);
            item("name", kernel.name);
            item("text", kernel.text, ownKernelBytesLimit);
        });
    }
    for (auto& [order, row] : rows) report.rows.push_back(std::move(row));
    return report;
}

Report loadReport(const std::string& path) {
    return parseReport(readWholeFile(path, bytesLimit), path);
}

}  // namespace larmor::lab
