#include "tools/benchmarks/baseline_path.h"

#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/dynmsg.h"
#include "google/protobuf/descriptor.h"
#include "re2/re2.h"

namespace dynmsg::bench {
namespace {

using google::protobuf::Descriptor;

bool CanContain(const Descriptor& type, const Descriptor& descent_target,
                absl::flat_hash_set<const Descriptor*>& visited) {
  if (&type == &descent_target) return true;
  if (!visited.insert(&type).second) return false;
  for (int i = 0; i < type.field_count(); ++i) {
    const Descriptor* child = type.field(i)->message_type();
    if (child != nullptr && CanContain(*child, descent_target, visited)) {
      return true;
    }
  }
  return false;
}

void CollectContainerTypes(const Descriptor& type,
                           BaselinePath& baseline_path) {
  absl::flat_hash_set<const Descriptor*> visited;
  if (!CanContain(type, *baseline_path.descent_target, visited) ||
      !baseline_path.container_types.insert(&type).second) {
    return;
  }
  for (int i = 0; i < type.field_count(); ++i) {
    const Descriptor* child = type.field(i)->message_type();
    if (child != nullptr) CollectContainerTypes(*child, baseline_path);
  }
}

}  // namespace

absl::StatusOr<BaselinePath> BaselinePath::Parse(const Type& type,
                                                 absl::string_view path) {
  BaselinePath baseline_path;
  const Descriptor* message = &type.descriptor();
  std::string name;
  if (RE2::Consume(&path, R"(\.\.\((\w+)\))", &name)) {
    ABSL_ASSIGN_OR_RETURN(const Type descent_target,
                          type.schema().FindType(name));
    baseline_path.descent_target = &descent_target.descriptor();
    CollectContainerTypes(*message, baseline_path);
    message = baseline_path.descent_target;
  }
  while (RE2::Consume(&path, R"(\.?(\w+)(?:\[\*\])?)", &name)) {
    PathSegment& segment = baseline_path.segments.emplace_back();
    segment.field = message->FindFieldByName(name);
    message = segment.field->message_type();
    if (segment.field->is_map()) message = message->map_value()->message_type();
    std::string op;
    if (RE2::Consume(&path, R"re(\["(\w+)"\])re", &name)) segment.key = name;
    RE2::Consume(&path, R"(\[(\d+)\])", &segment.index);
    segment.is_filtered =
        RE2::Consume(&path, R"re(\[\?(\w+|@) (==|=~) "([^"]*)"\])re", &name,
                     &op, &segment.filter_operand);
    if (op == "=~") {
      segment.pattern = std::make_shared<RE2>(segment.filter_operand);
    }
    if (segment.is_filtered && name != "@") {
      segment.filter_field = message->FindFieldByName(name);
    }
  }
  if (path.empty()) return baseline_path;
  return absl::InvalidArgumentError(
      absl::StrCat("the baselines do not support the path ", path));
}

}  // namespace dynmsg::bench
