#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/strings/string_view.h"
#include "dynmsg/dynmsg.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.upb.h"
#include "tools/benchmarks/baseline_path.h"
#include "tools/benchmarks/baselines.h"
#include "upb/json/encode.h"
#include "upb/mem/arena.hpp"
#include "upb/message/accessors.h"
#include "upb/message/array.h"
#include "upb/message/map.h"
#include "upb/reflection/def.hpp"
#include "upb/wire/decode.h"
#include "upb/wire/encode.h"

namespace dynmsg::bench {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

absl::string_view ToStringView(upb_StringView text) {
  return {text.data, text.size};
}

class UpbBaseline final : public Baseline {
 public:
  UpbBaseline(absl::string_view descriptor_set, const Type& type,
              const BaselinePath& baseline_path)
      : path_(baseline_path) {
    upb::Arena arena;
    size_t count = 0;
    const auto* const* files = google_protobuf_FileDescriptorSet_file(
        google_protobuf_FileDescriptorSet_parse(
            descriptor_set.data(), descriptor_set.size(), arena.ptr()),
        &count);
    upb::Status status;
    for (size_t i = 0; i < count; ++i) pool_.AddFile(files[i], &status);
    type_ = FindMessageDef(type.descriptor());
    for (const PathSegment& segment : path_.segments) {
      segments_.push_back({&segment, BindField(segment.field),
                           BindField(segment.filter_field)});
    }
    for (const Descriptor* container : path_.container_types) {
      DescentNode& bound = descent_nodes_[container];
      bound.is_target = container == path_.descent_target;
      for (int i = 0; i < container->field_count(); ++i) {
        const FieldDescriptor* field = container->field(i);
        if (!path_.container_types.contains(field->message_type())) continue;
        const Descriptor* child = field->message_type();
        if (field->is_map()) child = child->map_value()->message_type();
        bound.children.push_back({BindField(field), &descent_nodes_[child]});
      }
    }
    root_ = &descent_nodes_[&type.descriptor()];
  }

  void RunQuery(absl::string_view bytes, Digest& digest) override {
    upb::Arena arena;
    const auto add = [&](const upb_Message* parent) {
      const BoundSegment& last = segments_.back();
      ForEachMatch(parent, last, [&](upb_MessageValue value) {
        switch (last.field.type) {
          case FieldDescriptor::CPPTYPE_STRING:
            return digest.Add(ToStringView(value.str_val));
          case FieldDescriptor::CPPTYPE_INT64:
          case FieldDescriptor::CPPTYPE_UINT64:
            return digest.Add(value.uint64_val);
          default:
            return digest.Add(value.uint32_val);
        }
      });
    };
    const upb_Message* root = Parse(bytes, arena);
    if (path_.descent_target == nullptr) return ForEachLeafParent(root, 0, add);
    ForEachDescentTarget(root, *root_, [&](const upb_Message* found) {
      ForEachLeafParent(found, 0, add);
    });
  }

  absl::string_view SetString(absl::string_view bytes,
                              absl::string_view text) override {
    output_ = upb::Arena();
    const upb_Message* root = Parse(bytes, output_);
    ForEachLeafParent(root, 0, [&](const upb_Message* parent) {
      upb_Message_SetString(const_cast<upb_Message*>(parent),
                            segments_.back().field.table,
                            {text.data(), text.size()}, output_.ptr());
    });
    char* data = nullptr;
    size_t size = 0;
    if (upb_Encode(root, upb_MessageDef_MiniTable(type_), 0, output_.ptr(),
                   &data, &size) != kUpb_EncodeStatus_Ok) {
      return {};
    }
    return {data, size};
  }

  absl::string_view ConvertToJson(absl::string_view bytes) override {
    upb::Arena arena;
    const upb_Message* root = Parse(bytes, arena);
    while (true) {
      upb::Status status;
      const size_t size =
          upb_JsonEncode(root, type_, pool_.ptr(), 0, json_.data(),
                         json_.size(), status.ptr());
      if (!status.ok()) return {};
      if (size < json_.size()) return {json_.data(), size};
      json_.resize(size + 1);  // Only on the first call.
    }
  }

 private:
  struct BoundField {
    const upb_MiniTableField* table = nullptr;
    FieldDescriptor::CppType type = FieldDescriptor::CPPTYPE_MESSAGE;
    bool is_map = false;
    bool is_list = false;
    bool has_presence = false;
  };
  struct BoundSegment {
    const PathSegment* segment;
    BoundField field;
    BoundField filter_field;
  };
  struct DescentNode {
    bool is_target = false;
    std::vector<std::pair<BoundField, const DescentNode*>> children;
  };

  const upb_MessageDef* FindMessageDef(const Descriptor& type) const {
    return upb_DefPool_FindMessageByName(pool_.ptr(),
                                         std::string(type.full_name()).c_str());
  }

  BoundField BindField(const FieldDescriptor* field) const {
    if (field == nullptr) return {};
    return {upb_FieldDef_MiniTable(upb_MessageDef_FindFieldByNumber(
                FindMessageDef(*field->containing_type()), field->number())),
            field->cpp_type(), field->is_map(), field->is_repeated(),
            field->has_presence()};
  }

  const upb_Message* Parse(absl::string_view bytes, upb::Arena& arena) const {
    const upb_MiniTable* table = upb_MessageDef_MiniTable(type_);
    upb_Message* message = upb_Message_New(table, arena.ptr());
    return upb_Decode(bytes.data(), bytes.size(), message, table, nullptr,
                      kUpb_DecodeOption_AliasString,
                      arena.ptr()) == kUpb_DecodeStatus_Ok
               ? message
               : upb_Message_New(table, arena.ptr());
  }

  template <typename Fn>
  static void ForEachValue(const upb_Message* message, const BoundField& field,
                           const Fn& fn) {
    if (field.is_map) {
      const upb_Map* map = upb_Message_GetMap(message, field.table);
      upb_MessageValue key;
      upb_MessageValue value;
      size_t position = kUpb_Map_Begin;
      while (map != nullptr && upb_Map_Next(map, &key, &value, &position)) {
        fn(value);
      }
    } else if (field.is_list) {
      const upb_Array* list = upb_Message_GetArray(message, field.table);
      const size_t size = list == nullptr ? 0 : upb_Array_Size(list);
      for (size_t i = 0; i < size; ++i) fn(upb_Array_Get(list, i));
    } else if (!field.has_presence ||
               upb_Message_HasBaseField(message, field.table)) {
      fn(upb_Message_GetField(message, field.table, {}));
    }
  }

  template <typename Fn>
  static void ForEachMatch(const upb_Message* message,
                           const BoundSegment& bound, const Fn& fn) {
    const PathSegment& segment = *bound.segment;
    if (segment.key.has_value()) {
      const upb_Map* map = upb_Message_GetMap(message, bound.field.table);
      upb_MessageValue value;
      if (map != nullptr &&
          upb_Map_Get(map,
                      {.str_val = {segment.key->data(), segment.key->size()}},
                      &value)) {
        fn(value);
      }
    } else if (segment.index >= 0) {
      fn(upb_Array_Get(upb_Message_GetArray(message, bound.field.table),
                       segment.index));
    } else {
      ForEachValue(message, bound.field, [&](upb_MessageValue value) {
        if (!segment.is_filtered ||
            segment.MatchesFilter(ToStringView(
                segment.filter_field == nullptr
                    ? value.str_val
                    : upb_Message_GetString(value.msg_val,
                                            bound.filter_field.table, {})))) {
          fn(value);
        }
      });
    }
  }

  // Visits the messages that contain the last segment's field.
  template <typename Fn>
  void ForEachLeafParent(const upb_Message* message, size_t segment,
                         const Fn& fn) const {
    if (segment + 1 == segments_.size()) return fn(message);
    ForEachMatch(message, segments_[segment], [&](upb_MessageValue value) {
      ForEachLeafParent(value.msg_val, segment + 1, fn);
    });
  }

  template <typename Fn>
  static void ForEachDescentTarget(const upb_Message* message,
                                   const DescentNode& container, const Fn& fn) {
    if (container.is_target) fn(message);
    for (const auto& child : container.children) {
      ForEachValue(message, child.first, [&](upb_MessageValue value) {
        ForEachDescentTarget(value.msg_val, *child.second, fn);
      });
    }
  }

  BaselinePath path_;
  upb::DefPool pool_;
  const upb_MessageDef* type_;
  std::vector<BoundSegment> segments_;
  absl::node_hash_map<const Descriptor*, DescentNode> descent_nodes_;
  const DescentNode* root_;
  upb::Arena output_;
  std::string json_;
};

}  // namespace

std::unique_ptr<Baseline> MakeUpbBaseline(absl::string_view descriptor_set,
                                          const Type& type,
                                          const BaselinePath& baseline_path) {
  return std::make_unique<UpbBaseline>(descriptor_set, type, baseline_path);
}

}  // namespace dynmsg::bench
