#include "dynmsg/message/internal/unknown_field_order.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/reflection_util.h"
#include "dynmsg/schema/internal/layout.h"
#include "google/protobuf/unknown_field_set.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::UnknownField;
using google::protobuf::UnknownFieldSet;

// libprotobuf numbers the wire types in the order that Java writes them.
std::pair<int, UnknownField::Type> GetSortKey(const UnknownField& field) {
  return {field.number(), field.type()};
}

bool AreUnknownFieldsSorted(const UnknownFieldSet& fields) {
  for (int i = 0; i < fields.field_count(); ++i) {
    const UnknownField& field = fields.field(i);
    if (i > 0 && GetSortKey(field) < GetSortKey(fields.field(i - 1))) {
      return false;
    }
    if (field.type() == UnknownField::TYPE_GROUP &&
        !AreUnknownFieldsSorted(field.group())) {
      return false;
    }
  }
  return true;
}

std::vector<const UnknownField*> GetSortedUnknownFields(
    const UnknownFieldSet& fields) {
  std::vector<const UnknownField*> sorted;
  sorted.reserve(static_cast<size_t>(fields.field_count()));
  for (int i = 0; i < fields.field_count(); ++i) {
    sorted.push_back(&fields.field(i));
  }
  // The fields are contiguous, so address order is insertion order.
  std::ranges::sort(sorted, {}, [](const UnknownField* field) {
    return std::pair(GetSortKey(*field), field);
  });
  return sorted;
}

void AppendSortedUnknownFields(const UnknownFieldSet& fields,
                               UnknownFieldSet& out) {
  for (const UnknownField* field : GetSortedUnknownFields(fields)) {
    if (field->type() == UnknownField::TYPE_GROUP) {
      AppendSortedUnknownFields(field->group(), *out.AddGroup(field->number()));
    } else {
      out.AddField(*field);
    }
  }
}

const UnknownFieldSet& GetProtoUnknownFields(const Proto& proto) {
  return proto.GetReflection()->GetUnknownFields(proto);
}

}  // namespace

std::string SerializeSortedUnknownFields(const Proto& proto) {
  std::string bytes;
  if (GetProtoUnknownFields(proto).empty()) return bytes;
  UnknownFieldSet sorted;
  AppendSortedUnknownFields(GetProtoUnknownFields(proto), sorted);
  // Writing to a string cannot fail.
  std::ignore = sorted.SerializeToString(&bytes);
  return bytes;
}

bool AreAllUnknownFieldsSorted(const MessageLayout& layout,
                               const Proto& proto) {
  return AreUnknownFieldsSorted(GetProtoUnknownFields(proto)) &&
         VisitChildren(
             layout, proto, [](const FieldInfo& field, const Proto& child) {
               return AreAllUnknownFieldsSorted(field.message(), child);
             });
}

void SortAllUnknownFields(const MessageLayout& layout, Proto& proto) {
  if (!AreUnknownFieldsSorted(GetProtoUnknownFields(proto))) {
    UnknownFieldSet sorted;
    AppendSortedUnknownFields(GetProtoUnknownFields(proto), sorted);
    proto.GetReflection()->MutableUnknownFields(&proto)->Swap(&sorted);
  }
  VisitChildren(layout, proto, [](const FieldInfo& field, const Proto& child) {
    // A child that is present belongs to `proto`, which is not const.
    SortAllUnknownFields(field.message(), const_cast<Proto&>(child));
    return true;
  });
}

}  // namespace dynmsg::internal
