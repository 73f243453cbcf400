#include "agent/native/modules.h"

#include <algorithm>

namespace hotlens::agent {

struct Modules::Refresh {
  Modules& modules;
  std::vector<const Module*> loaded;
};

bool Modules::visit(const dl_phdr_info& loaded, Refresh& refresh) {
  const uint64_t loads_and_unloads = loaded.dlpi_adds + loaded.dlpi_subs;
  if (refresh.loaded.empty() &&
      std::exchange(loads_and_unloads_, loads_and_unloads) == loads_and_unloads) {
    return false;
  }

  const std::span known(modules_.data(), count_.load());
  const auto found =
      std::ranges::find_if(known, [&](const auto& module) { return module->is(loaded); });
  Module* module = found != known.end() ? found->get() : nullptr;

  if (module == nullptr && known.size() < most_modules) {
    modules_[known.size()] = Module::open(loaded, known.size());
    module = modules_[known.size()].get();
    count_ += module != nullptr ? 1 : 0;
  }

  if (module != nullptr) {
    module->set_load_bias(loaded.dlpi_addr);
  }
  refresh.loaded.push_back(module);
  return true;
}

void Modules::refresh() {
  const std::lock_guard lock(mutex_);
  Refresh refresh = {*this};

  dl_iterate_phdr(
      [](dl_phdr_info* loaded, size_t /*size*/, void* argument) {
        auto& state = *static_cast<Refresh*>(argument);
        return state.modules.visit(*loaded, state) ? 0 : 1;
      },
      &refresh);

  for (uint32_t index = 0; index < count_ && !refresh.loaded.empty(); ++index) {
    if (std::ranges::find(refresh.loaded, modules_[index].get()) == refresh.loaded.end()) {
      modules_[index]->set_load_bias(Module::not_loaded);
    }
  }
}

const Module* Modules::find(RuntimeAddress code) const {
  for (const auto& module : std::span(modules_.data(), count_.load(std::memory_order_acquire))) {
    if (module->holds_code_at(code)) {
      return module.get();
    }
  }
  return nullptr;
}

}  // namespace hotlens::agent
