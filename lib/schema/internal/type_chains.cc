#include "dynmsg/schema/internal/type_chains.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

std::vector<const Descriptor*> ListReferencedTypes(const Descriptor& type) {
  std::vector<const FieldDescriptor*> fields;
  if (type.extension_range_count() > 0) {
    type.file()->pool()->FindAllExtensions(&type, &fields);
  }
  for (int i = 0; i < type.field_count(); ++i) fields.push_back(type.field(i));
  std::vector<const Descriptor*> referenced_types;
  for (const FieldDescriptor* field : fields) {
    if (field->message_type() != nullptr) {
      referenced_types.push_back(field->message_type());
    }
  }
  return referenced_types;
}

// A stack frame of the depth-first search.
struct TypeSearchFrame {
  std::vector<const Descriptor*> unexplored;
  size_t stack_index;            // Index in `component_stack`.
  size_t low_link;               // Lowest reachable stack index.
  int max_successor_length = 0;  // Longest chain outside its component.
};

}  // namespace

// Tarjan's strongly connected components, without recursion.
int TypeChainAnalyzer::ComputeMaxChainLength(const Descriptor& root) {
  std::vector<const Descriptor*> component_stack;
  absl::flat_hash_map<const Descriptor*, size_t> stack_indexes;
  std::vector<TypeSearchFrame> frames;
  const auto push_type = [&](const Descriptor* type) {
    stack_indexes[type] = component_stack.size();
    frames.push_back({ListReferencedTypes(*type), component_stack.size(),
                      component_stack.size()});
    component_stack.push_back(type);
  };
  if (!chain_lengths_.contains(&root)) push_type(&root);
  while (!frames.empty()) {
    TypeSearchFrame& frame = frames.back();
    if (!frame.unexplored.empty()) {
      const Descriptor* next = frame.unexplored.back();
      frame.unexplored.pop_back();
      if (const auto cached = chain_lengths_.find(next);
          cached != chain_lengths_.end()) {
        frame.max_successor_length =
            std::max(frame.max_successor_length, cached->second);
      } else if (const auto on_stack = stack_indexes.find(next);
                 on_stack != stack_indexes.end()) {
        frame.low_link = std::min(frame.low_link, on_stack->second);
      } else {
        push_type(next);
      }
      continue;
    }
    const size_t low_link = frame.low_link;
    int length = frame.max_successor_length;
    if (low_link == frame.stack_index) {
      length += static_cast<int>(component_stack.size() - low_link);
      for (; component_stack.size() > low_link; component_stack.pop_back()) {
        chain_lengths_[component_stack.back()] = length;
      }
    }
    frames.pop_back();
    if (frames.empty()) break;
    frames.back().low_link = std::min(frames.back().low_link, low_link);
    frames.back().max_successor_length =
        std::max(frames.back().max_successor_length, length);
  }
  return chain_lengths_[&root];
}

}  // namespace dynmsg::internal
