#include "agent/output/metadata.h"

#include <ctime>
#include <map>
#include <vector>

namespace hotlens::agent {
namespace {

using enum JfrType;

// From `ticks` on they are units.
enum Form { plain, in_pool, array, ticks, tick_span, span_ns, epoch_ms, bytes, address };

struct Field {
  const char* name;
  JfrType type;
  Form form = plain;
};

enum Role { value, wrapper, event, annotation, content_annotation };

struct Type {
  JfrType id;
  const char* name;
  Role role = value;
  std::vector<Field> fields;
  const char* title = nullptr;
};

std::vector<Field> sample_fields(std::initializer_list<Field> more = {}) {
  std::vector<Field> fields = {{"startTime", long_integer, ticks},
                               {"sampledThread", thread, in_pool},
                               {"stackTrace", stack_trace, in_pool},
                               {"state", thread_state, in_pool}};
  fields.insert(fields.end(), more);
  return fields;
}

// NOLINTNEXTLINE(readability-function-size): a table
std::vector<Type> types() {
  // clang-format off
  return {
      {boolean, "boolean"},
      {integer, "int"},
      {long_integer, "long"},
      {string, "java.lang.String"},

      {thread, "java.lang.Thread", value,
       {{"osName", string}, {"osThreadId", long_integer}, {"javaName", string},
        {"javaThreadId", long_integer}, {"group", thread_group, in_pool}}},
      {thread_group, "jdk.types.ThreadGroup", value,
       {{"parent", thread_group, in_pool}, {"name", string}}},
      {thread_state, "jdk.types.ThreadState", wrapper, {{"name", string}}},
      {java_class, "java.lang.Class", value,
       {{"classLoader", class_loader, in_pool}, {"name", symbol, in_pool},
        {"package", package, in_pool}, {"modifiers", integer}}},
      {class_loader, "jdk.types.ClassLoader", value,
       {{"type", java_class, in_pool}, {"name", symbol, in_pool}}},
      {package, "jdk.types.Package", value, {{"name", symbol, in_pool}}},
      {symbol, "jdk.types.Symbol", wrapper, {{"string", string}}},
      {method, "jdk.types.Method", value,
       {{"type", java_class, in_pool}, {"name", symbol, in_pool}, {"descriptor", symbol, in_pool},
        {"modifiers", integer}, {"hidden", boolean}}},
      {frame_type, "jdk.types.FrameType", wrapper, {{"description", string}}},
      {stack_frame, "jdk.types.StackFrame", value,
       {{"method", method, in_pool}, {"lineNumber", integer}, {"bytecodeIndex", integer},
        {"type", frame_type, in_pool}}},
      {stack_trace, "jdk.types.StackTrace", value,
       {{"truncated", boolean}, {"frames", stack_frame, array}}},
      {code, "hotlens.types.Code", value,
       {{"kind", string}, {"module", module, in_pool}, {"address", long_integer},
        {"returnAddress", boolean}}},
      {module, "hotlens.types.Module", value, {{"path", string}, {"buildId", string}, {"inode", long_integer}}},
      {code_stack, "hotlens.types.CodeStack", value, {{"sites", string}}},
      {code_site, "hotlens.types.CodeSite", value,
       {{"blob", code_blob, in_pool}, {"address", long_integer}, {"returnAddress", boolean}}},
      {code_blob, "hotlens.types.CodeBlob", value,
       {{"kind", string}, {"name", string}, {"method", method, in_pool}, {"tier", integer},
        {"compileId", long_integer}, {"osrBytecodeIndex", integer}, {"start", long_integer},
        {"size", long_integer}, {"entryOffset", long_integer}, {"stubsOffset", long_integer}}},
      {code_content, "hotlens.types.CodeContent", value,
       {{"architecture", string}, {"bytes", string}, {"scopes", string}, {"targets", string}}},
      {sample_label, "hotlens.types.Label", wrapper, {{"text", string}}},
      {label_set, "hotlens.types.LabelSet", value,
       {{"label", sample_label, in_pool}, {"rest", label_set, in_pool}}},

      {label, "jdk.jfr.Label", annotation, {{"value", string}}},
      {content_type, "jdk.jfr.ContentType", annotation},
      {timestamp, "jdk.jfr.Timestamp", content_annotation, {{"value", string}}},
      {timespan, "jdk.jfr.Timespan", content_annotation, {{"value", string}}},

      {execution_sample, "jdk.ExecutionSample", event, sample_fields(), "Method Profiling Sample"},
      {wall_clock_sample, "profiler.WallClockSample", event,
       sample_fields({{"samples", integer}, {"timeSpan", long_integer, tick_span}}),
       "Wall Clock Sample"},
      {perf_event_sample, "hotlens.PerfEventSample", event, sample_fields(), "Perf Event Sample"},
      {labels, "hotlens.Labels", event,
       {{"startTime", long_integer, ticks}, {"sampledThread", thread, in_pool},
        {"labels", label_set, in_pool}}, "Labels of the Next Samples"},
      {rotation, "hotlens.Rotation", event,
       {{"startTime", long_integer, ticks}, {"mark", string}}, "File of a Continuous Recording"},
      {recording, "hotlens.Recording", event,
       {{"startTime", long_integer, ticks}, {"agentVersion", string}, {"jvmVersion", string},
        {"pid", long_integer}, {"command", string}, {"hostname", string},
        {"cpuEvent", string}, {"cpuMechanism", string},
        {"cpuInterval", long_integer}, {"wallInterval", long_integer}, {"userOnly", boolean},
        {"safepointBiased", boolean}, {"attached", boolean}, {"events", string}},
       "Recording"},
      {counter, "hotlens.Counter", event,
       {{"startTime", long_integer, ticks}, {"name", string}, {"value", long_integer}}, "Counter"},
      {code_retired, "hotlens.CodeRetired", event,
       {{"startTime", long_integer, ticks}, {"start", long_integer}, {"compileId", long_integer}},
       "Compilation Retired"},
  };
  // clang-format on
}

std::vector<Field> event_fields(std::initializer_list<Field> more) {
  std::vector<Field> fields = {{"startTime", long_integer, ticks},
                               {"eventThread", thread, in_pool},
                               {"stackTrace", stack_trace, in_pool}};
  fields.insert(fields.end(), more);
  return fields;
}

std::vector<Field> span_fields(std::initializer_list<Field> more) {
  std::vector<Field> fields = event_fields(more);
  fields.insert(fields.begin() + 1, {"duration", long_integer, tick_span});
  return fields;
}

// Those of output/detailed_events.cpp.
std::vector<Type> detailed_types() {
  // clang-format off
  return {
      {floating, "float"},
      {data_amount, "jdk.jfr.DataAmount", content_annotation, {{"value", string}}},
      {memory_address, "jdk.jfr.MemoryAddress", content_annotation},

      {old_object, "jdk.types.OldObject", value,
       {{"address", long_integer, address}, {"type", java_class, in_pool}, {"description", string},
        {"referrer", reference, in_pool}}},
      {reference, "jdk.types.Reference", value, {{"object", old_object, in_pool}, {"skip", integer}}},
      {gc_root, "jdk.types.OldObjectGcRoot", value, {{"description", string}}},

      {allocation, "jdk.ObjectAllocationInNewTLAB", event,
       event_fields({{"objectClass", java_class, in_pool}, {"allocationSize", long_integer, bytes},
                     {"tlabSize", long_integer, bytes}}), "Allocation Sample"},
      {monitor_enter, "jdk.JavaMonitorEnter", event,
       span_fields({{"monitorClass", java_class, in_pool}, {"previousOwner", thread, in_pool},
                    {"address", long_integer, address}}), "Java Monitor Blocked"},
      {thread_park, "jdk.ThreadPark", event,
       span_fields({{"parkedClass", java_class, in_pool}, {"timeout", long_integer, span_ns},
                    {"until", long_integer, epoch_ms}, {"address", long_integer, address}}),
       "Java Thread Park"},
      {old_object_sample, "jdk.OldObjectSample", event,
       span_fields({{"allocationTime", long_integer, ticks}, {"objectSize", long_integer, bytes},
                    {"objectAge", long_integer, tick_span}, {"lastKnownHeapUsage", long_integer, bytes},
                    {"object", old_object}, {"arrayElements", integer}, {"root", gc_root, in_pool},
                    {"weight", long_integer, bytes}, {"collections", integer}}), "Old Object Sample"},
      {socket_read, "jdk.SocketRead", event,
       span_fields({{"host", string}, {"address", string}, {"port", integer},
                    {"timeout", long_integer, span_ns}, {"bytesRead", long_integer, bytes},
                    {"endOfStream", boolean}, {"scale", floating}}), "Socket Read"},
      {socket_write, "jdk.SocketWrite", event,
       span_fields({{"host", string}, {"address", string}, {"port", integer},
                    {"bytesWritten", long_integer, bytes}, {"scale", floating}}), "Socket Write"},
      {queue_time, "hotlens.QueueTime", event,
       span_fields({{"task", java_class, in_pool}, {"weight", long_integer, tick_span}}), "Queue Time"},
      {native_allocation, "hotlens.NativeAllocation", event,
       event_fields({{"function", string}, {"address", long_integer, address},
                     {"size", long_integer, bytes}, {"weight", long_integer, bytes}}),
       "Native Allocation Sample"},
      {unfreed_memory, "hotlens.UnfreedMemory", event,
       event_fields({{"function", string}, {"address", long_integer, address},
                     {"size", long_integer, bytes}, {"weight", long_integer, bytes},
                     {"allocationTime", long_integer, ticks}}), "Unfreed Native Memory"},
      {list_end, "hotlens.ListEnd", event,
       {{"startTime", long_integer, ticks}, {"event", string}, {"since", long_integer, ticks},
        {"untested", long_integer, bytes}},
       "End of a List"},
  };
  // clang-format on
}

// The metadata is a tree like that of XML, whose texts are numbers into one table.
struct Element {
  std::string name;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<Element> children;
};

std::string id_of(JfrType type) {
  return std::to_string(static_cast<int>(type));
}

Element annotation_of(JfrType type, const char* text) {
  return {"annotation", {{"class", id_of(type)}, {"value", text}}};
}

Element annotation_of(Form unit) {
  switch (unit) {
    case ticks:
      return annotation_of(timestamp, "TICKS");
    case epoch_ms:
      return annotation_of(timestamp, "MILLISECONDS_SINCE_EPOCH");
    case tick_span:
      return annotation_of(timespan, "TICKS");
    case span_ns:
      return annotation_of(timespan, "NANOSECONDS");
    case bytes:
      return annotation_of(data_amount, "BYTES");
    default:
      return {"annotation", {{"class", id_of(memory_address)}}};
  }
}

Element element_of(const Field& field) {
  Element element = {"field", {{"name", field.name}, {"class", id_of(field.type)}}};

  if (field.form == in_pool) {
    element.attributes.emplace_back("constantPool", "true");
  } else if (field.form == array) {
    element.attributes.emplace_back("dimension", "1");
  }
  if (field.form >= ticks) {
    element.children.push_back(annotation_of(field.form));
  }
  return element;
}

Element element_of(const Type& type) {
  Element element = {"class", {{"name", type.name}, {"id", id_of(type.id)}}};

  if (type.role == wrapper) {
    element.attributes.emplace_back("simpleType", "true");
  } else if (type.role == event) {
    element.attributes.emplace_back("superType", "jdk.jfr.Event");
    element.children.push_back(annotation_of(label, type.title));
  } else if (type.role != value) {
    element.attributes.emplace_back("superType", "java.lang.annotation.Annotation");
  }

  if (type.role == content_annotation) {
    element.children.push_back({"annotation", {{"class", id_of(content_type)}}});
  }
  for (const Field& field : type.fields) {
    element.children.push_back(element_of(field));
  }
  return element;
}

Element describe_all() {
  Element classes = {"metadata"};
  for (const std::vector<Type>& table : {types(), detailed_types()}) {
    for (const Type& type : table) {
      classes.children.push_back(element_of(type));
    }
  }

  const time_t now = time(nullptr);
  tm local = {};
  const std::string offset_ms = std::to_string(localtime_r(&now, &local)->tm_gmtoff * 1000);
  return {"root", {}, {classes, {"region", {{"locale", "en_US"}, {"gmtOffset", offset_ms}}}}};
}

struct TreeEncoder {
  void put_text(const std::string& text) {
    const auto [entry, is_new] = numbers.emplace(text, numbers.size());
    if (is_new) {
      texts.put_string(text);
    }
    tree.put_long(entry->second);
  }

  void put(const Element& element) {
    put_text(element.name);
    tree.put_long(element.attributes.size());
    for (const auto& [key, text] : element.attributes) {
      put_text(key);
      put_text(text);
    }

    tree.put_long(element.children.size());
    for (const Element& child : element.children) {
      put(child);
    }
  }

  std::map<std::string, size_t> numbers;
  jfr::Encoder texts;
  jfr::Encoder tree;
};

}  // namespace

void put_metadata_event(jfr::Encoder& out, uint64_t time_ns, uint64_t id) {
  TreeEncoder encoder;
  encoder.put(describe_all());

  jfr::Encoder body;
  body.put_long(jfr::metadata_event);
  body.put_long(time_ns);
  body.put_long(0);  // Duration.
  body.put_long(id);
  body.put_long(encoder.numbers.size());
  body.put_bytes(encoder.texts.bytes());
  body.put_bytes(encoder.tree.bytes());
  out.put_event(body);
}

}  // namespace hotlens::agent
