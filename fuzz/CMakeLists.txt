# Each NAME_fuzzer.cpp here is a libFuzzer target.
function(hotlens_fuzzer name)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()

hotlens_fuzzer(elf symbols)
hotlens_fuzzer(line_header symbols)
hotlens_fuzzer(machine_code disasm)
hotlens_fuzzer(jfr analysis)
hotlens_fuzzer(perf_data analysis)
hotlens_fuzzer(symbol_text symbols)
hotlens_fuzzer(unwind core)
