// The recordings that the tests look at.
import { program } from "./harness.js";

export const oddThreadName = "</script><b>";
export const oddFunctionName = "</script><img src=x onerror=alert(1)>";

export const native = {
  title: "a native recording",
  file: "native.data",
  event: "cpu-clock",
  otherEvent: "off-cpu",
  module: "bakery",
  source: "bakery.cpp",
  options: [],
  nameOf: (name) => (name === "stir" ? "(anonymous namespace)::stir" : name),

  record(workspace, file = this.file, ...flags) {
    workspace.run("g++", "-O2", "-g", "-pthread", ...flags, "bakery.cpp", "-o", "bakery");
    workspace.run(program, "record", "-o", file, "-e", "cpu-clock", "--off-cpu", "--", "./bakery");
  },
};

export const jvm = {
  title: "a JVM recording",
  file: "jvm.jfr",
  event: "cpu",
  otherEvent: "wall",
  module: "[java]",
  source: "Bakery.java",
  options: ["--source-path", "."],
  nameOf: (name) => `Bakery.${name}`,

  // Kept apart, `bake` has a call to follow and `knead` has code of its own.
  record(workspace) {
    const flags = [
      "-Xbatch",
      "-XX:CompileCommand=quiet",
      "-XX:CompileCommand=dontinline,Bakery::knead",
    ];
    workspace.run("javac", "Bakery.java");
    workspace.run(
      program,
      "record",
      "-o",
      this.file,
      "-e",
      "cpu",
      "-e",
      "wall",
      "-F",
      "1000",
      "--",
      "java",
      ...flags,
      "Bakery",
    );
  },
};
