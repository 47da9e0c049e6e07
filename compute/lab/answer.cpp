#include "lab/answer.h"

#include "lab/wording.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

/// "93% (92% to 94%) of the ceiling “GPU memory copy”"; empty if it has none.
std::string ceilingOf(const Row& row, const Report& report) {
    const Ceiling* ceiling = report.ceiling(row.ceiling);
    if (ceiling == nullptr || row.share == 0) return "";
    const double least = row.share * row.seconds();
    return Ratio({least, least, least, row.timing.samples}, row.timing).text(percent) + " of the ceiling “" +
           ceiling->label + "”";
}

}  // namespace

const Row* Answer::operator[](const std::string& name) const {
    if (called_.contains(name)) return called_.at(name);
    const std::vector<std::string> parts = splitAt(name.substr(0, name.find('@')), '/');
    const std::vector<const Row*> rows = results.all(parts.size() > 1 ? parts[0] : part, parts.back());
    const Row* row = rows.empty() ? nullptr : name.ends_with("@first") ? rows.front() : rows.back();
    return row != nullptr && row->counts() ? row : nullptr;
}

std::string Answer::filled(const std::string& sentences) const {
    const std::vector<std::string> pieces = splitAt(sentences, '<');
    std::string whole = sentences.substr(0, sentences.find('<'));
    for (std::size_t i = 1; i < pieces.size(); ++i) {
        const std::size_t end = pieces[i].find('>');
        const std::vector<std::string> words = splitAt(pieces[i].substr(0, end), ' ');
        const Row *row = (*this)[words.at(1)], *other = (*this)[words.back()];
        if (row == nullptr || other == nullptr) return "";
        const std::map<std::string, std::string> slots{
            {"time", timeOf(*row)},
            {"rate", rateOf(*row, results.report())},
            {"size", withSeparators(row->size)},
            {"cores", counted(row->threads, "core")},
            {"launch", inWords(row->launch)},
            {"threads", counted(row->launch.threads(), "thread")},
            {"block", counted(row->launch.block.volume(), "thread")},
            {"each", withPrefix(row->seconds() / double(std::max<Count>(row->size, 1)), "s")},
            {"step", withPrefix(row->seconds() / double(std::max<Count>(row->steps, 1)), "s")},
            {"ceiling", ceilingOf(*row, results.report())},
            {"against", comparedWith(*row, *other)},
            {"share", Ratio(row->timing, other->timing).text(percent)},
            {"if-faster", ""}};
        if (words[0] == "if-faster" ? !isFaster(*row, *other) : slots.at(words[0]).empty()) return "";
        whole += slots.at(words[0]) + pieces[i].substr(end + 1);
    }
    return whole;
}

void Answer::say(const std::string& sentences) {
    const std::string whole = filled(sentences);
    said_ = !whole.empty();
    if (said_) text.push_back(whole);
}

void Answer::add(const std::string& sentences) {
    if (const std::string whole = filled(sentences); said_ && !whole.empty()) text.back() += " " + whole;
}

Chart& Charts::start(ChartKind kind, const Caption& caption, const std::string& part, bool sweepsSize) {
    answer_.part = part;
    const Row* sample = kind == ChartKind::Roofline ? nullptr : answer_.results.last(part);
    const std::string size = sample == nullptr ? "" : sizeInWords(*sample, sweepsSize ? "" : item_);
    return all.emplace_back(Chart{
        kind, caption.name, caption.title, size, {}, {"time", "s"}, caption.note, answer_.filled(caption.finding)});
}

Chart& Charts::bars(const Caption& caption, const std::string& part, const Names& variants) {
    study_.addBars(start(ChartKind::Bars, caption, part), answer_.results, part, variants);
    return all.back();
}

Chart& Charts::lines(const Caption& caption, const std::string& part, const Names& variants, const Quantity& work,
                     const Quantity& x) {
    Chart& chart = start(ChartKind::Sweep, caption, part, !x.of);
    chart.x = x.of ? x.axis : Axis{item_ + "s"};
    if (work.of) chart.value = work.axis;
    for (const Variant& variant : study_.variants) {
        if (!variants.empty() && std::ranges::count(variants, variant.name) == 0) continue;
        for (const Row* row : answer_.results.all(part, variant.name))
            chart.addPoint(variant.label, *row, x.of ? x.of(*row) : double(row->size), work.of ? work.of(*row) : 0);
    }
    return chart;
}

Chart& Charts::blockSizes(const std::string& lead, const std::string& variant) {
    const std::string finding = fmt::format(
        "{0} blocks of <block {1}> are <against {1} {1}@first> blocks of <block {1}@first>.", lead, variant);
    return lines({"Block size", "The same work at each block size", finding}, "block-sizes", {}, {},
                 {{"threads a block"}, [](const Row& row) { return double(row.launch.block.x); }});
}

Chart& Charts::sectors(const std::string& title, const std::string& finding, std::vector<WarpAccess> accesses) {
    Chart& chart = start(ChartKind::Sectors,
                         {"Memory sectors", title, finding,
                          "A warp is 32 threads that run as one. Each box is a 32-byte sector that must be moved. Its "
                          "coloured floats are the ones wanted, shaded from thread 0 (blue) to thread 31 (orange)."});
    const auto hasGaps = [](const WarpAccess& access) {
        return access.sectors.back().number - access.sectors.front().number >= std::ssize(access.sectors);
    };
    if (std::ranges::any_of(accesses, hasGaps)) chart.note += " Dots stand for untouched memory.";
    chart.accesses = std::move(accesses);
    return chart;
}

Chart& Charts::roofline(const std::string& finding, const std::string& part, const Names& variants) {
    Chart& chart = start(ChartKind::Roofline,
                         {"Roofline", "Each variant under the ceilings of its processor", finding,
                          "A sloping line is a limit of bandwidth, and a flat one of arithmetic. "
                          "A multiply-add (FMA) is one operation."},
                         part);
    chart.x = {"operations a byte"};
    chart.value = {"operations a second", "op/s"};
    const Report& report = answer_.results.report();
    const auto addRoof = [&](const char* bandwidthName, const char* peakName) {
        const Ceiling* bandwidth = report.ceiling(bandwidthName);
        const Ceiling* peak = report.ceiling(peakName);
        if (bandwidth == nullptr || peak == nullptr) return;
        chart.roofs.push_back({bandwidth->label, peak->label, bandwidth->value, peak->value,
                               peak->name.starts_with("float"), peak->name == "float64"});
    };
    addRoof("l2", "float32");
    addRoof("copy", "float32");
    addRoof("copy", "float64");
    if (std::ranges::count(answer_.results.rows(), "pcie", &Row::ceiling) > 0) addRoof("pcie", "float32");
    report.ceiling("cpu-memory") != nullptr ? addRoof("cpu-memory", "cpu-float32")
                                            : addRoof("core-memory", "core-float32");
    for (const std::string& name : variants) chart.addUnderRoofs(study_.variant(name)->label, answer_[name]);
    return chart;
}

}  // namespace larmor::lab
