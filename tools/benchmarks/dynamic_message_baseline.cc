#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/string_view.h"
#include "dynmsg/dynmsg.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/json/json.h"
#include "google/protobuf/message.h"
#include "tools/benchmarks/baseline_path.h"
#include "tools/benchmarks/baselines.h"

namespace dynmsg::bench {
namespace {

using google::protobuf::Arena;
using google::protobuf::FieldDescriptor;
using google::protobuf::Reflection;
using Proto = google::protobuf::Message;

absl::string_view GetStringField(const Proto& message,
                                 const FieldDescriptor* field) {
  static Reflection::ScratchSpace unused;  // The corpus has no Cord fields.
  return message.GetReflection()->GetStringView(message, field, unused);
}

class DynamicMessageBaseline final : public Baseline {
 public:
  DynamicMessageBaseline(const Type& type, BaselinePath baseline_path)
      : path_(std::move(baseline_path)),
        prototype_(factory_.GetPrototype(&type.descriptor())) {}

  void RunQuery(absl::string_view bytes, Digest& digest) override {
    Arena arena;
    const auto add = [&](const Proto& parent) {
      AddLeafValues(parent, digest);
    };
    const Proto& root = Parse(bytes, arena);
    if (path_.descent_target == nullptr) return ForEachLeafParent(root, 0, add);
    ForEachDescentTarget(
        root, [&](const Proto& found) { ForEachLeafParent(found, 0, add); });
  }

  absl::string_view SetString(absl::string_view bytes,
                              absl::string_view text) override {
    Arena arena;
    const Proto& root = Parse(bytes, arena);
    ForEachLeafParent(root, 0, [&](const Proto& parent) {
      parent.GetReflection()->SetString(const_cast<Proto*>(&parent),
                                        path_.segments.back().field,
                                        std::string(text));
    });
    return root.SerializePartialToString(&output_) ? output_
                                                   : absl::string_view();
  }

  absl::string_view ConvertToJson(absl::string_view bytes) override {
    Arena arena;
    output_.clear();
    return google::protobuf::json::MessageToJsonString(Parse(bytes, arena),
                                                       &output_)
                   .ok()
               ? output_
               : absl::string_view();
  }

 private:
  const Proto& Parse(absl::string_view bytes, Arena& arena) const {
    Proto* message = prototype_->New(&arena);
    return message->ParsePartialFromString(bytes) ? *message : *prototype_;
  }

  void AddLeafValues(const Proto& parent, Digest& digest) const {
    const PathSegment& segment = path_.segments.back();
    const FieldDescriptor* field = segment.field;
    const Reflection& reflection = *parent.GetReflection();
    if (!field->is_repeated()) {
      if (field->has_presence() && !reflection.HasField(parent, field)) return;
      return digest.Add(GetStringField(parent, field));
    }
    Reflection::ScratchSpace unused;
    for (int i = 0, size = reflection.FieldSize(parent, field); i < size; ++i) {
      if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
        const absl::string_view text =
            reflection.GetRepeatedStringView(parent, field, i, unused);
        if (!segment.is_filtered || segment.MatchesFilter(text)) {
          digest.Add(text);
        }
      } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_UINT32) {
        digest.Add(reflection.GetRepeatedUInt32(parent, field, i));
      } else {
        digest.Add(static_cast<uint64_t>(
            reflection.GetRepeatedInt64(parent, field, i)));
      }
    }
  }

  template <typename Fn>
  static void ForEachChild(const Proto& message, const PathSegment& segment,
                           const Fn& fn) {
    const Reflection& reflection = *message.GetReflection();
    const FieldDescriptor* field = segment.field;
    if (!field->is_repeated()) {
      if (reflection.HasField(message, field)) {
        fn(reflection.GetMessage(message, field));
      }
      return;
    }
    if (segment.index >= 0) {
      return fn(reflection.GetRepeatedMessage(message, field, segment.index));
    }
    for (int i = 0, size = reflection.FieldSize(message, field); i < size;
         ++i) {
      const Proto& child = reflection.GetRepeatedMessage(message, field, i);
      if (!field->is_map()) {
        if (!segment.is_filtered || segment.MatchesFilter(GetStringField(
                                        child, segment.filter_field))) {
          fn(child);
        }
      } else if (!segment.key.has_value() ||
                 GetStringField(child, field->message_type()->map_key()) ==
                     *segment.key) {
        fn(child.GetReflection()->GetMessage(
            child, field->message_type()->map_value()));
      }
    }
  }

  template <typename Fn>
  void ForEachLeafParent(const Proto& message, size_t segment,
                         const Fn& fn) const {
    if (segment + 1 == path_.segments.size()) return fn(message);
    ForEachChild(message, path_.segments[segment], [&](const Proto& child) {
      ForEachLeafParent(child, segment + 1, fn);
    });
  }

  template <typename Fn>
  void ForEachDescentTarget(const Proto& message, const Fn& fn) const {
    const google::protobuf::Descriptor& type = *message.GetDescriptor();
    if (&type == path_.descent_target) fn(message);
    PathSegment segment;
    for (int i = 0; i < type.field_count(); ++i) {
      segment.field = type.field(i);
      if (!path_.container_types.contains(segment.field->message_type())) {
        continue;
      }
      ForEachChild(message, segment, [&](const Proto& child) {
        ForEachDescentTarget(child, fn);
      });
    }
  }

  BaselinePath path_;
  google::protobuf::DynamicMessageFactory factory_;
  const Proto* prototype_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Baseline> MakeDynamicMessageBaseline(
    const Type& type, const BaselinePath& baseline_path) {
  return std::make_unique<DynamicMessageBaseline>(type, baseline_path);
}

}  // namespace dynmsg::bench
