#include "agent/events/interposition.h"

#include <dlfcn.h>
#include <sys/auxv.h>

#include <algorithm>
#include <set>

#include "agent/events/gate.h"
#include "agent/native/import_hook.h"

namespace hotlens::agent {
namespace {

// One for native memory and one for sockets.
std::array<Gate<Interposition>, 2> gates;
std::array<const Interposition*, 2> gate_owners;

struct LinkerCounts {
  uint64_t loads = 0;
  uint64_t unloads = 0;
};

LinkerCounts count_loads() {
  LinkerCounts counts;
  dl_iterate_phdr(
      [](dl_phdr_info* loaded, size_t /*size*/, void* result) {
        *static_cast<LinkerCounts*>(result) = {loaded->dlpi_adds, loaded->dlpi_subs};
        return 1;
      },
      &counts);
  return counts;
}

// The JVM looks up JNI_OnLoad right after it has loaded a library. It passes a handle, so the
// answer does not depend on who calls.
void* look_up_symbol(void* library, const char* name) {
  for (Gate<Interposition>& gate : gates) {
    gate.pass([](Interposition& interposition) { interposition.catch_up(); });
  }
  return dlsym(library, name);
}

void watch_lookups(const Jvm& jvm, bool is_on) {
  if (jvm.library != nullptr) {
    redirect_import(*jvm.library, "dlsym", reinterpret_cast<void*>(is_on ? look_up_symbol : dlsym));
  }
}

// The agent and the dynamic linker must be able to work without coming back into a hook.
bool is_off_limits(const LoadedLibrary& library) {
  return library.holds(reinterpret_cast<void*>(&count_loads)) ||
         library.holds(reinterpret_cast<void*>(getauxval(AT_BASE)));
}

}  // namespace

Interposition::Interposition(Jvm& jvm, std::vector<Interposer> interposers, Filter is_wanted)
    : jvm_(jvm), interposers_(std::move(interposers)), is_wanted_(std::move(is_wanted)) {
  const size_t place = gate_owners[0] == nullptr ? 0 : 1;
  gate_owners[place] = this;
  gates[place].open(*this);

  watch_lookups(jvm_, true);
  catch_up();
}

Interposition::~Interposition() {
  const size_t place = gate_owners[0] == this ? 0 : 1;
  gate_owners[place] = nullptr;
  gates[place].close();

  if (gate_owners[1 - place] == nullptr) {
    watch_lookups(jvm_, false);
  }
  for (const LoadedLibrary& library : LoadedLibrary::list()) {
    library.while_pinned([&] { unhook(library); });
  }
}

const Interposer* Interposition::find(std::string_view name) const {
  const auto found = std::ranges::find(interposers_, name, &Interposer::name);
  return found != interposers_.end() ? &*found : nullptr;
}

void Interposition::hook(const LoadedLibrary& library) const {
  std::vector<std::pair<Import, const Interposer*>> wanted;
  std::set<std::string_view> families_of_its_own;

  for_each_import(library, [&](const Import& import) {
    const Interposer* interposer = find(import.name);
    if (interposer == nullptr || import.target() == interposer->hook) {
      return;
    }

    // Until its first call, a lazy import leads back into the library.
    const bool is_lazy = !import.is_variable && library.holds(import.target()) &&
                         (!import.is_defined_here || library.holds(interposer->original));
    if (is_lazy || import.target() == interposer->original) {
      wanted.emplace_back(import, interposer);
    } else if (!import.is_variable) {
      families_of_its_own.insert(interposer->family);
    }
  });

  // Other functions of these names must not be mixed with the usual ones.
  for (const auto& [import, interposer] : wanted) {
    if (!families_of_its_own.contains(interposer->family)) {
      replace_import(library, import, import.target(), interposer->hook);
    }
  }
}

void Interposition::unhook(const LoadedLibrary& library) const {
  for_each_import(library, [&](const Import& import) {
    if (const Interposer* interposer = find(import.name)) {
      replace_import(library, import, interposer->hook, interposer->original);
    }
  });
}

bool Interposition::is_hooked(const LoadedLibrary& library, uint64_t unloads) {
  const std::lock_guard lock(mutex_);
  const auto found = unloads_when_hooked_.find(library.load_bias);
  return found != unloads_when_hooked_.end() && found->second == unloads;
}

// Two threads may do this at once: neither may go on before the new library is hooked.
void Interposition::catch_up() {
  const LinkerCounts counts = count_loads();
  if (counts.loads == loads_seen_) {
    return;
  }

  jvm_.modules.refresh();
  for (const LoadedLibrary& library : LoadedLibrary::list()) {
    if (is_off_limits(library) || !is_wanted_(library) || is_hooked(library, counts.unloads)) {
      continue;
    }

    library.while_pinned([&] {
      hook(library);
      const std::lock_guard lock(mutex_);
      unloads_when_hooked_[library.load_bias] = counts.unloads;
    });
  }
  loads_seen_ = counts.loads;
}

}  // namespace hotlens::agent
