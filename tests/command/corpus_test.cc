// The command on real files, written by other programs.

#include <iterator>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/json/json.h"
#include "google/protobuf/struct.pb.h"
#include "gtest/gtest.h"
#include "tests/command/shell.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

// Runs `script` with the corpus at $C.
ShellResult RunOnCorpus(absl::string_view script) {
  return Shell().Run(absl::StrCat("set -e -o pipefail; C='",
                                  GetSharedPath("corpus"), "'\n", script));
}

// The arguments of `get` for each question of expected.json, in its order.
// NOLINTBEGIN(bugprone-suspicious-missing-comma): long ones are split.
constexpr absl::string_view kQuestions[] = {
    "'keys(meta_graphs.object_graph_def.nodes.saveable_objects)'",
    "'meta_graphs.object_graph_def.nodes.saveable_objects.restore_function'",
    "'meta_graphs.signature_def.outputs.composite_tensor.components.name'",
    R"('meta_graphs.signature_def["serving_default"].inputs["readings"])"
    ".composite_tensor.components.dtype'",
    "nodes.attributes.checkpoint_key",
    "--framing tf-object-graph "
    R"('nodes.attributes[?name == "VARIABLE_VALUE"].full_name')",
    "all_model_checkpoint_paths",
    "all_model_checkpoint_timestamps",
    "'meta.tensor[?type == DT_FLOAT].name'",
    "--framing tf-table meta.tensor.shape.dim.size",
    "--framing tf-bundle --where 'shard_id == 1' offset",
    "'meta_graphs[*].graph_def.library.function[*]"
    R"(.node_def[?op == "Conv2D"].name')",
    R"('node[?op == "Conv2D"].attr["strides"].list.i')",
    R"('node[?op == "VarHandleOp"].name')",
    R"('features.feature["tokens"].bytes_list.value')",
    R"(--where 'features.feature["label"].int64_list.value == -1' )"
    R"('features.feature["id"].int64_list.value')",
    R"x(--where 'has(features.feature["thumbnail"])' )x"
    R"('features.feature["id"].int64_list.value')",
    R"(--where 'summary.value.tag == "hidden/kernel"' step)",
    R"('graph.node[?op_type == "Conv"].output')",
    "'..(NodeProto).op_type'",
    "'layer[?convolution_param.num_output >= 256].name'",
    R"('string_table[?@ =~ "^runtime[.]"]')",
    R"('entity.trip_update.trip[?route_id == "6"].trip_id')",
    "'keys(entity.trip_update.trip.#*)'",
    R"('layers[?name == "road"].features.type')",
    "--bytes hex 'resource_spans.scope_spans"
    ".spans[?status.code == STATUS_CODE_ERROR].span_id'",
    "'configs.(ListenersConfigDump).dynamic_listeners.active_state.listener"
    ".(envoy.config.listener.v3.Listener).filter_chains.filters.typed_config"
    ".(HttpConnectionManager).http_filters.name'",
    "'file.message_type.field[?options.deprecated].name'",
};

// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(CorpusTest, AnswersEveryQuestion) {
  google::protobuf::ListValue questions;
  ASSERT_OK(google::protobuf::json::JsonStringToMessage(
      ReadBytes(GetSharedPath("corpus/expected.json")), &questions));
  ASSERT_EQ(questions.values_size(), std::size(kQuestions));
  for (int i = 0; i < questions.values_size(); ++i) {
    const auto field = [&](const std::string& name) {
      return questions.values(i)
          .struct_value()
          .fields()
          .at(name)
          .string_value();
    };
    const ShellResult result = RunOnCorpus(absl::StrCat(
        "dynmsg get -d $C/", field("schema"), " -t ", field("type"), " ",
        kQuestions[i], " $C/", field("file"), " | head -c -1 | sha256sum"));
    EXPECT_EQ(result.out + result.err, field("sha256") + "  -\n")
        << field("question");
  }
}

struct TensorFlowCase {
  absl::string_view file;
  absl::string_view type;
  absl::string_view path;
  absl::string_view old_value;
  absl::string_view new_value;
};

// SaveableObject, SerializedTensor, CheckpointState, SavedTensorSliceMeta and
// CompositeTensor.
constexpr TensorFlowCase kTensorFlowCases[] = {
    {"ragged_model/saved_model.pb", "SavedModel",
     "meta_graphs[0].object_graph_def.nodes[*].saveable_objects[?restore_"
     "function == 28 || restore_function == 98765].restore_function",
     "28", "98765"},
    {"object_graph.pb", "TrackableObjectGraph",
     R"(nodes[*].attributes[?full_name =~ "^(step|epoch)$"].full_name)", "step",
     "epoch"},
    {"checkpoint_v2/checkpoint", "CheckpointState", "model_checkpoint_path",
     "ckpt-5", "ckpt-99"},
    {"v1_header.pb", "SavedTensorSlices", "meta.tensor[0].name", "embedding",
     "renamed"},
    {"ragged_model_v1/saved_model.pb", "SavedModel",
     R"(meta_graphs[0].signature_def["serving_default"].inputs["readings"].composite_tensor.components[0].dtype)",
     "DT_FLOAT", "DT_BFLOAT16"},
};

// The edit uses the repository's schemas, and protoc TensorFlow's own.
TEST(CorpusTest, EditsTheFiveTensorFlowTypes) {
  for (const TensorFlowCase& row : kTensorFlowCases) {
    const ShellResult result = RunOnCorpus(absl::StrCat(
        "T=tensorflow.", row.type, "; P='", row.path, "'; V=", row.new_value,
        "; cat $C/tensorflow/", row.file, R"sh( > old; cp old new
        tf() { dynmsg -d proto/tensorflow -t $T "$@"; }
        theirs() { protoc --descriptor_set_in=$C/tensorflow/tensorflow.desc "$@"; }
        decode() {
          if [[ $T = *.CheckpointState ]]; then theirs --encode=$T; else cat; fi |
            theirs --decode=$T
        }
        tf get "$P" new; tf set "$P" $V -i new; tf get "$P" new
        decode < old > old.txt; decode < new > new.txt
        diff old.txt new.txt > changes || grep -c '^[<>]' changes
        grep -c "^> .*$V" changes)sh"));
    EXPECT_EQ(result.out + result.err,
              absl::StrCat(row.old_value, "\n", row.new_value, "\n2\n1\n"))
        << row.file;
  }
}

// The rows of the table in the corpus's README: file, bytes, schema, type and
// framing.
std::vector<std::vector<std::string>> ListCorpusFiles() {
  std::vector<std::vector<std::string>> rows;
  for (const absl::string_view line :
       absl::StrSplit(ReadBytes(GetSharedPath("corpus/README.md")), '\n')) {
    std::vector<std::string> cells = absl::StrSplit(line, " | ");
    if (cells.size() < 5 || !cells[2].ends_with(".desc")) continue;
    cells[0].erase(0, 2);
    rows.push_back(cells);
  }
  return rows;
}

// Sets the first and the last value of the first scalar field in each file.
TEST(CorpusTest, SettingAValueThatIsThereChangesNothing) {
  int files = 0;
  for (const std::vector<std::string>& row : ListCorpusFiles()) {
    const std::string& framing = row[4];
    if (!framing.starts_with("binary") && framing != "text" &&
        framing != "json") {
      continue;
    }
    ++files;
    const ShellResult result = RunOnCorpus(absl::StrCat(
        "F=$C/", row[0], "; it() { dynmsg -d $C/", row[2], " -t ", row[3],
        R"sh( "$@"; }
        it cat $F > text
        field=$(sed -n -E '/^ *[a-z_]+: /{s/^ *([a-z_]+):.*/\1/p;q}' text)
        it get --paths ..$field $F > lines
        for line in "$(head -1 lines)" "$(tail -1 lines)"; do
          it set "${line%% = *}" -- "${line#* = }" $F | cmp - $F
        done)sh"));
    EXPECT_EQ(result.status, 0) << row[0] << ": " << result.out << result.err;
  }
  EXPECT_GT(files, 35);
}

}  // namespace
}  // namespace dynmsg::test
