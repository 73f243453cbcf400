// Puts hooks between the process's libraries and functions of the C library, for one recording.
#pragma once

#include <map>
#include <mutex>

#include "agent/jvm/jvm.h"
#include "agent/native/imports.h"

namespace hotlens::agent {

struct Interposer {
  std::string_view name;
  void* original;
  void* hook;

  // Functions that work on the same objects. In a library, all of them are hooked or none.
  std::string_view family;

  template <typename Function, typename Hook>
  static Interposer of(std::string_view name, Function* original, Hook* hook,
                       std::string_view family = {}) {
    return {name, reinterpret_cast<void*>(original), reinterpret_cast<void*>(hook),
            family.empty() ? name : family};
  }
};

// A library that the JVM loads later is hooked before any of its functions is looked up, and any
// other at the next catch_up(). A hook must stay safe to call afterwards: its address may be kept.
class Interposition {
 public:
  using Filter = std::function<bool(const LoadedLibrary&)>;

  Interposition(Jvm& jvm, std::vector<Interposer> interposers, Filter is_wanted);
  Interposition(const Interposition&) = delete;
  ~Interposition();

  // Cheap if no library has been loaded or unloaded.
  void catch_up();

 private:
  const Interposer* find(std::string_view name) const;
  bool is_hooked(const LoadedLibrary& library, uint64_t unloads);
  void hook(const LoadedLibrary& library) const;
  void unhook(const LoadedLibrary& library) const;

  Jvm& jvm_;
  const std::vector<Interposer> interposers_;
  const Filter is_wanted_;
  std::atomic<uint64_t> loads_seen_ = UINT64_MAX;

  // By load bias. After an unload, another library may lie there.
  std::mutex mutex_;
  std::map<uint64_t, uint64_t> unloads_when_hooked_;
};

}  // namespace hotlens::agent
