// The benchmark's workloads: a job, a corpus file and a path each.

#ifndef DYNMSG_TOOLS_BENCHMARKS_WORKLOADS_H_
#define DYNMSG_TOOLS_BENCHMARKS_WORKLOADS_H_

#include <array>

#include "absl/strings/string_view.h"

namespace dynmsg::bench {

struct CorpusSample {
  absl::string_view name;
  absl::string_view file;
  absl::string_view schema;
  absl::string_view type;
};

inline constexpr CorpusSample kDenseNet = {
    "densenet", "tensorflow/densenet201/saved_model.pb",
    "tensorflow/tensorflow.desc", "SavedModel"};
inline constexpr CorpusSample kMobileNet = {
    "mobilenet", "tensorflow/mobilenet_v2/saved_model.pb",
    "tensorflow/tensorflow.desc", "SavedModel"};
inline constexpr CorpusSample kGraph = {"graph", "tensorflow/frozen_graph.pb",
                                        "tensorflow/tensorflow.desc",
                                        "GraphDef"};
inline constexpr CorpusSample kExamples = {
    "examples", "tensorflow/examples.tfrecord", "tensorflow/tensorflow.desc",
    "Example"};
inline constexpr CorpusSample kEvents = {
    "events", "tensorflow/events.out.tfevents", "tensorflow/tensorflow.desc",
    "tensorflow.Event"};
inline constexpr CorpusSample kOnnx = {"onnx", "onnx/light_densenet121.onnx",
                                       "onnx/onnx.desc", "ModelProto"};
inline constexpr CorpusSample kOtlp = {
    "otlp", "otlp/traces.pb", "otlp/otlp.desc", "ExportTraceServiceRequest"};
inline constexpr CorpusSample kGtfs = {"gtfs", "gtfs/nyct_a_division.pb",
                                       "gtfs/gtfs_realtime.desc",
                                       "FeedMessage"};
inline constexpr CorpusSample kDescriptors = {
    "descriptors", "descriptor/envoy_with_source_info.binpb",
    "descriptor/descriptor.desc", "FileDescriptorSet"};
inline constexpr CorpusSample kPprof = {"pprof", "pprof/go_compiler_cpu.pb.gz",
                                        "pprof/pprof.desc", "Profile"};
inline constexpr CorpusSample kTile = {"tile", "mvt/chicago_13-2101-3044.mvt",
                                       "mvt/vector_tile.desc", "Tile"};

enum class Job {
  kSelect,     // A string field across lists.
  kQuery,      // Other kinds of path.
  kEditOne,    // One string in a message of 1 MB or more.
  kEditFound,  // One string selected by a filter.
  kEditAll,    // A string in every element of a list.
  kJson,
  kStream,  // A query on every record of a file, repeated to a long stream.
};

struct Workload {
  Job job;
  const CorpusSample* sample;
  absl::string_view label = {};
  absl::string_view path = {};
};

inline constexpr auto kWorkloads = std::to_array<Workload>({
    {Job::kSelect, &kDenseNet, "names",
     "meta_graphs[*].graph_def.library.function[*].node_def[*].name"},
    {Job::kSelect, &kGraph, "names", "node[*].name"},
    {Job::kSelect, &kOnnx, "ops", "graph.node[*].op_type"},
    {Job::kSelect, &kOtlp, "spans",
     "resource_spans[*].scope_spans[*].spans[*].name"},
    {Job::kSelect, &kGtfs, "trips", "entity[*].trip_update.trip.trip_id"},
    {Job::kSelect, &kDescriptors, "fields",
     "file[*].message_type[*].field[*].name"},
    {Job::kSelect, &kPprof, "strings", "string_table[*]"},
    {Job::kSelect, &kTile, "keys", "layers[*].keys[*]"},

    {Job::kQuery, &kDenseNet, "filter",
     R"(meta_graphs[*].graph_def.library.function[*].node_def[?op == "Conv2D"].name)"},
    {Job::kQuery, &kOnnx, "filter",
     R"(graph.node[?op_type == "Conv"].output[*])"},
    {Job::kQuery, &kMobileNet, "regex",
     R"(meta_graphs[*].graph_def.library.function[*].node_def[?op =~ "^Conv|Relu"].name)"},
    {Job::kQuery, &kPprof, "regex", R"(string_table[?@ =~ "^runtime[.]"])"},
    {Job::kQuery, &kMobileNet, "map key",
     R"(meta_graphs[*].graph_def.library.function[*].node_def[*].attr["strides"].list.i[*])"},
    {Job::kQuery, &kTile, "packed",
     R"(layers[?name == "road"].features[*].geometry[*])"},
    {Job::kQuery, &kTile, "all packed", "layers[*].features[*].geometry[*]"},
    {Job::kQuery, &kGtfs, "leaves",
     "entity[*].trip_update.stop_time_update[*].stop_id"},
    {Job::kQuery, &kDenseNet, "descent", "..(NodeDef).op"},
    {Job::kQuery, &kOnnx, "descent", "..(NodeProto).op_type"},
    {Job::kQuery, &kDescriptors, "descent", "..(FieldDescriptorProto).name"},

    {Job::kEditOne, &kDenseNet, "version",
     "meta_graphs[0].meta_info_def.tensorflow_version"},
    {Job::kEditOne, &kMobileNet, "node",
     "meta_graphs[0].graph_def.node[500].device"},
    {Job::kEditOne, &kDescriptors, "package", "file[100].package"},
    {Job::kEditFound, &kDenseNet, "node",
     R"(meta_graphs[*].graph_def.library.function[*].node_def[?name == "densenet201_1/conv1_conv_1/convolution"].device)"},

    {Job::kEditAll, &kDenseNet, "devices",
     "meta_graphs[*].graph_def.library.function[*].node_def[*].device"},
    {Job::kEditAll, &kGraph, "devices", "node[*].device"},
    {Job::kEditAll, &kOnnx, "names", "graph.node[*].name"},
    {Job::kEditAll, &kOtlp, "spans",
     "resource_spans[*].scope_spans[*].spans[*].name"},
    {Job::kEditAll, &kGtfs, "ids", "entity[*].id"},
    {Job::kEditAll, &kDescriptors, "fields",
     "file[*].message_type[*].field[*].json_name"},

    {Job::kJson, &kDenseNet},
    {Job::kJson, &kOnnx},
    {Job::kJson, &kOtlp},
    {Job::kJson, &kGtfs},
    {Job::kJson, &kDescriptors},
    {Job::kJson, &kPprof},
    {Job::kJson, &kTile},

    {Job::kStream, &kExamples, "tokens",
     R"(features.feature["tokens"].bytes_list.value[*])"},
    {Job::kStream, &kEvents, "tags", "summary.value[*].tag"},
});

}  // namespace dynmsg::bench

#endif  // DYNMSG_TOOLS_BENCHMARKS_WORKLOADS_H_
