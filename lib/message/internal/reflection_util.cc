#include "dynmsg/message/internal/reflection_util.h"

#include <cstddef>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/internal/field_lookup.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/reflection_source.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"
#include "google/protobuf/unknown_field_set.h"
#include "utf8_validity.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::UnknownField;
using google::protobuf::UnknownFieldSet;

bool AreGroupsWithinDepth(const UnknownFieldSet& unknown_fields, int levels) {
  for (int i = 0; i < unknown_fields.field_count(); ++i) {
    const UnknownField& field = unknown_fields.field(i);
    if (field.type() == UnknownField::TYPE_GROUP &&
        (levels == 0 || !AreGroupsWithinDepth(field.group(), levels - 1))) {
      return false;
    }
  }
  return true;
}

// Returns a field of `proto` or a descendant that requires UTF-8 and holds
// invalid UTF-8, or null.
const FieldInfo* FindInvalidUtf8Field(const MessageLayout& layout,
                                      const Proto& proto) {
  const FieldInfo* invalid_field = nullptr;
  VisitFields(layout, proto, [&](const FieldInfo& field) {
    if (!field.checks_utf8) return;
    VisitValues(proto, field, [&](const ProtoFieldValue& field_value) {
      if (!utf8_range::IsStructurallyValid(field_value.scalar.bytes)) {
        invalid_field = &field;
      }
    });
  });
  VisitChildren(layout, proto, [&](const FieldInfo& field, const Proto& child) {
    if (invalid_field == nullptr) {
      invalid_field = FindInvalidUtf8Field(field.message(), child);
    }
    return invalid_field == nullptr;
  });
  return invalid_field;
}

}  // namespace

void VisitValue(const Proto& proto, const FieldInfo& field, int index,
                ProtoFieldValueVisitor visit) {
  bool present = false;
  const auto on_value = [&](const ProtoFieldValue& field_value) {
    visit(field_value);
    return present = true;
  };
  if (index != kSingular) {
    ReflectionSource::VisitElement(&proto, field, static_cast<size_t>(index),
                                   on_value);
  } else if (field.is_message()) {
    visit({.message =
               &proto.GetReflection()->GetMessage(proto, field.descriptor)});
  } else {
    ReflectionSource::VisitSingular(&proto, field, on_value);
    if (!present) visit({.scalar = field.default_value});
  }
}

void VisitValues(const Proto& proto, const FieldInfo& field,
                 ProtoFieldValueVisitor visit) {
  if (!field.repeated) return VisitValue(proto, field, kSingular, visit);
  ReflectionSource::VisitElements(&proto, field,
                                  [visit](const ProtoFieldValue& field_value) {
                                    visit(field_value);
                                    return true;
                                  });
}

void VisitFields(const MessageLayout& layout, const Proto& proto,
                 absl::FunctionRef<void(const FieldInfo&)> visit) {
  if (proto.GetDescriptor()->map_key() != nullptr) {
    absl::c_for_each(layout.fields(), visit);
    return;
  }
  ReflectionSource::VisitFields(
      &proto, layout,
      [visit](const FieldInfo& field, const Proto* /*proto*/) {
        visit(field);
        return true;
      },
      [](const Record& /*unknown_fields*/) { return false; });
}

bool VisitChildren(
    const MessageLayout& layout, const Proto& proto,
    absl::FunctionRef<bool(const FieldInfo&, const Proto&)> visit) {
  const auto visit_field = [&](const FieldInfo& field) {
    if (!field.is_message()) return true;
    const auto on_value = [&](const ProtoFieldValue& field_value) {
      return visit(field, *field_value.message);
    };
    return field.repeated
               ? ReflectionSource::VisitElements(&proto, field, on_value)
               : ReflectionSource::VisitSingular(&proto, field, on_value);
  };
  return absl::c_all_of(layout.fields(), visit_field) &&
         absl::c_all_of(layout.extensions(), visit_field);
}

bool IsWithinDepth(const MessageLayout& layout, const Proto& proto,
                   int levels) {
  return levels >= 0 &&
         AreGroupsWithinDepth(proto.GetReflection()->GetUnknownFields(proto),
                              levels) &&
         VisitChildren(layout, proto,
                       [levels](const FieldInfo& field, const Proto& child) {
                         return IsWithinDepth(
                             field.message(), child,
                             levels - GetDepthIncrement(field));
                       });
}

absl::Status ValidateExternalMessage(const MessageLayout& layout,
                                     const Proto& proto) {
  if (!IsWithinDepth(layout, proto, layout.max_depth())) {
    return MakeDepthLimitError(layout.max_depth());
  }
  const FieldInfo* invalid_field = FindInvalidUtf8Field(layout, proto);
  if (invalid_field == nullptr) return absl::OkStatus();
  return AnnotateWithField(
      *invalid_field,
      AttachErrorReason(absl::DataLossError(kInvalidUtf8Message),
                        ErrorReason::kMalformed));
}

}  // namespace dynmsg::internal
