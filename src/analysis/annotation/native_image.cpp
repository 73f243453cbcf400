#include "analysis/annotation/native_image.h"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "analysis/advice.h"
#include "symbols/data_names.h"
#include "symbols/dwarf/source_checksums.h"
#include "symbols/module_scopes.h"

namespace hotlens {
namespace {

std::string quoted(std::string_view literal) {
  constexpr size_t longest_shown = 48;

  return fmt::format("{:?}{}", literal.substr(0, longest_shown),
                     literal.size() > longest_shown ? "..." : "");
}

class NativeImage : public CodeImage {
 public:
  explicit NativeImage(const Module& module) : module_(module) {}

  SourceScopes scopes_at(std::span<const ElfAddress> addresses) const override {
    return read_source_scopes(module_, addresses, true);
  }

  std::map<std::string, Md5> checksums_at(std::span<const ElfAddress> addresses) const override {
    const DwarfImage* dwarf = module_.dwarf();
    return dwarf != nullptr ? read_source_checksums(*dwarf, addresses)
                            : std::map<std::string, Md5>();
  }

  std::vector<ElfAddress> find_inlined(std::string_view name) const override {
    return find_inlined_calls(module_, name);
  }

  std::vector<std::string> name_all(std::span<const Reference> references) const override {
    std::vector<ElfAddress> addresses;
    for (const Reference& reference : references) {
      addresses.push_back({reference.address});
    }
    std::ranges::sort(addresses);
    addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());

    const std::vector<DataName> data = name_data(module_, addresses);
    std::vector<std::string> names;
    for (const Reference& reference : references) {
      const auto position = std::ranges::lower_bound(addresses, ElfAddress{reference.address});
      names.push_back(name_of(reference, data[position - addresses.begin()]));
    }
    return names;
  }

  std::vector<std::string> caveats() const override {
    std::vector<std::string> texts;
    for (const ModuleRemark& remark : remarks_on(module_)) {
      texts.push_back(fmt::format("{}: {}", module_.code().name(), remark.text));
    }
    return texts;
  }

 protected:
  const Module& module() const { return module_; }

 private:
  // A constant can be an address only in a program that is linked to a fixed place. Even there it
  // gets a name only if it points at the very start of something.
  std::string name_of(const Reference& reference, DataName data) const {
    const ElfAddress address{reference.address};
    const ElfFile* binary = module_.binary();
    if (!reference.is_certain && (binary == nullptr || binary->view().type() != ET_EXEC)) {
      return "";
    }

    if (const Symbol* function = module_.symbols().find(address); function && data.name.empty()) {
      data = {readable_name(*function, module_.code()), address - function->range.start};
    }
    if (!data.name.empty()) {
      return reference.is_certain || data.offset == 0 ? with_offset(data.name, data.offset) : "";
    }
    if (binary == nullptr) {
      return "";
    }
    return reference.is_accessed ? number_at(binary->view(), reference)
                                 : literal_at(binary->view(), reference);
  }

  static std::string number_at(const ElfView& binary, const Reference& reference) {
    const Bytes bytes = slice(constants_at(binary, {reference.address}), 0, reference.float_size);
    if (bytes.size() == sizeof(float)) {
      return fmt::format("{:#}f", load<float>(bytes.data()));
    }
    return bytes.size() == sizeof(double) ? fmt::format("{:#}", load<double>(bytes.data())) : "";
  }

  static std::string literal_at(const ElfView& binary, const Reference& reference) {
    const std::string_view literal = find_string_literal(binary, {reference.address});
    const bool is_inside_another = !find_string_literal(binary, {reference.address - 1}).empty();

    return literal.empty() || (is_inside_another && !reference.is_certain) ? "" : quoted(literal);
  }

  const Module& module_;
};

class FileImage final : public NativeImage {
 public:
  using NativeImage::NativeImage;

  Architecture architecture() const override { return module().binary()->view().architecture(); }

  Bytes bytes_at(ElfAddress address, uint64_t size) const override {
    const Bytes bytes = module().binary()->view().bytes_at(address);
    return bytes.first(std::min<uint64_t>(size, bytes.size()));
  }

  std::vector<std::string> caveats() const override {
    std::vector<std::string> texts = NativeImage::caveats();
    if (module().code().is_in_kernel()) {
      texts.push_back(fmt::format(
          "this is the code in {}; the running kernel patches its tracing calls, static branches "
          "and CPU-specific instructions",
          module().binary()->path()));
    }
    return texts;
  }
};

class KernelImage final : public NativeImage {
 public:
  KernelImage(const Module& module, KernelMemory memory)
      : NativeImage(module), memory_(std::move(memory)) {
    // The offsets of a module's locations count from its start; the kernel's are runtime addresses.
    const Code& code = module.code();
    const uint64_t anchor = code.anchor_address.value;
    load_bias_ = code.kind == CodeKind::kernel_module
                     ? code.mapped_range.start.value
                     : anchor - module.address_of({anchor}).value_or(ElfAddress()).value;
  }

  Architecture architecture() const override { return memory_.architecture(); }

  Bytes bytes_at(ElfAddress address, uint64_t size) const override {
    return as_bytes(copies_.emplace_back(memory_.read({address.value + load_bias_}, size)));
  }

 private:
  KernelMemory memory_;
  uint64_t load_bias_ = 0;
  mutable std::deque<std::string> copies_;
};

}  // namespace

std::unique_ptr<CodeImage> make_file_image(const Module& module) {
  return std::make_unique<FileImage>(module);
}

std::unique_ptr<CodeImage> make_kernel_image(const Module& module, KernelMemory memory) {
  return std::make_unique<KernelImage>(module, std::move(memory));
}

}  // namespace hotlens
