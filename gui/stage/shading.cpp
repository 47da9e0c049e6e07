#include "stage/shading.h"

namespace larmor {

/// Its programs would keep the maps of a scene that has been closed.
void Shading::forgetEarlierEpoch() {
    if (std::exchange(epoch_, simulation_.epoch()) == simulation_.epoch()) return;
    observatory_.reset();
    placing_.reset();
}

Observatory& Shading::observatory() {
    forgetEarlierEpoch();
    if (!observatory_) observatory_.emplace(simulation_.model(), simulation_.plan());
    return *observatory_;
}

double Shading::valueOf(Observable what, const Probe& probe) {
    return observatory().toShown(what) *
           observatory().observe(simulation_.model().sources[probe.source], probe.state, simulation_.time())[what];
}

TallySet Shading::programOf(const std::function<Symbol(const std::function<Symbol(Observable)>& shown)>& shade) {
    ParticleFormulas formulas = simulation_.model().formulas;
    const NodeId weight = shade([&](Observable what) {
                              return observatory().toShown(what) * Symbol{formulas.graph, formulas.nodeOf(what)};
                          }).id;
    return simulation_.makeTallies(std::make_shared<TallyProgram>(simulation_.model(), simulation_.plan(),
                                                                  observatory(), formulas,
                                                                  std::vector<model::Tally>{{.weight = weight}}));
}

void Shading::write(TallySet& program) {
    if (const Count particles = simulation_.model().particles(); size_ != particles) {
        size_ = 0;
        shades_.reset();
        shades_ = simulation_.backend().allocate(particles);
        size_ = particles;
    }
    simulation_.takeSnapshot(program, shades_.get());
}

void Shading::highlight(const Highlight& box) {
    highlighted_ = -1;
    step_ = -1;
    if (box.empty()) return;
    TallySet program = programOf([&](const auto& shown) {
        Symbol inside = shown(box[0].first).like(1);
        for (const auto& [what, range] : box) {
            // As a share of the range, which float32 can hold.
            inside = inside * (abs((shown(what) - range.at(0.5)) / (range.high - range.low)) < 0.5);
        }
        return inside;
    });
    write(program);
    highlighted_ = simulation_.generation();
}

Buffer* Shading::shadesFor(const ColorScale& scale) {
    forgetEarlierEpoch();
    if (scale.quantity != ColorBy::Observed) return scale.quantity == ColorBy::Highlight ? shades_.get() : nullptr;
    if (!placing_ || placed_ != scale) {
        placing_.emplace(programOf(
            [&](const auto& shown) { return (shown(scale.observed) - scale.low) * (255 / (scale.high - scale.low)); }));
        placed_ = scale;
        step_ = -1;
    }
    if (step_ != simulation_.step()) write(*placing_);
    step_ = simulation_.step();
    return shades_.get();
}

}  // namespace larmor
