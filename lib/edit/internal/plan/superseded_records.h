// Finds the records that a parser discards, and plans their removal: earlier
// occurrences of a singular scalar, overridden oneof members and map entries,
// and extraneous records in a map entry or a MessageSet item. No path selects
// them, but they still contain data.

#ifndef DYNMSG_EDIT_INTERNAL_PLAN_SUPERSEDED_RECORDS_H_
#define DYNMSG_EDIT_INTERNAL_PLAN_SUPERSEDED_RECORDS_H_

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/edit/internal/plan/plan.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

class SupersededRecords final : public SupersededObserver {
 public:
  // `plan` is for the message `root`. Both must outlive this object.
  SupersededRecords(const MessageView& root, Plan& plan)
      : root_(root), plan_(plan) {}

  void OnSuperseded(WireNode node, const FieldInfo& field,
                    const Scalar* key) override;
  bool VisitPayload(const FieldPathNode& path_node, absl::string_view payload,
                    absl::FunctionRef<bool()> visit) override;

  // Adds the superseded records of `node`, without recursion. Parse errors are
  // ignored; the caller's own traversal reports them.
  void AddMessage(WireNode node, const MessageLayout& layout) {
    AddRecords(node, layout, {.includes_extraneous = true});
  }
  void AddMessage(ProtoNode /*node*/, const MessageLayout& /*layout*/) {}

  // Adds the superseded records at any depth in `message`, which is at
  // `path_node`. A non-null `field` restricts the search to that list or map.
  void AddSubtree(const MessageView& message, const FieldPathNode* path_node,
                  const FieldInfo* field);

  // Sets the baselines of the plan's payload nodes to exclude the added
  // records, and calls Plan::Finish.
  absl::Status FinishPlan(bool may_overlap) {
    return records_.empty() ? plan_.Finish(may_overlap) : PlanRemovals();
  }

 private:
  // Which records of a message to examine.
  struct RecordFilter {
    const FieldInfo* field = nullptr;  // Includes its oneof. Null for all.
    const Scalar* key = nullptr;       // Null for all entries of a map.
    bool includes_extraneous = false;
    bool is_map_entry = false;
  };

  // A serialized payload within a reflection-backed message.
  struct EmbeddedPayload {
    PlanNode* plan_node = nullptr;
    std::string bytes;
    std::vector<size_t> offsets;
  };

  void AddRecords(WireNode node, const MessageLayout& layout,
                  const RecordFilter& filter);
  void AddExtraneousItemRecords(const MessageLayout& layout,
                                const Record& group);
  absl::Status PlanRemovals();

  const MessageView& root_;
  Plan& plan_;
  std::vector<const char*> records_;  // The start of each record.
  // By field path, since `..` can visit one payload twice.
  std::map<std::string, EmbeddedPayload> payloads_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_PLAN_SUPERSEDED_RECORDS_H_
