#include "tests/property/byte_preservation.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "tests/property/model.h"
#include "tests/property/model_schema.h"
#include "tests/property/random_text.h"
#include "tests/property/reference_edit.h"
#include "tests/property/reference_wire.h"

namespace dynmsg::test {
namespace {

// The remaining steps of each target's path.
using PathSuffixes = std::vector<absl::Span<const ConcreteStep>>;

class BytesChecker {
 public:
  explicit BytesChecker(ModelVerb verb) : verb_(verb) {}

  // `suffixes` are not empty.
  std::string FindViolation(const ModelType& type, PathSuffixes suffixes,
                            absl::string_view before, absl::string_view after) {
    if (suffixes[0].empty()) return "";
    const auto has_payload = [](const auto& suffix) {
      return suffix[0].payload != nullptr;
    };
    if (absl::c_any_of(suffixes, has_payload)) {
      std::erase_if(suffixes, std::not_fn(has_payload));  // The Any's own URL.
      const ModelType* payload = suffixes[0][0].payload;
      const ConcreteStep value = {&type.fields().back()};
      for (auto& suffix : suffixes) suffix.remove_prefix(1);
      return type.is_any() ? FindViolation(*payload, suffixes,
                                           ExtractMessageBytes(value, before),
                                           ExtractMessageBytes(value, after))
                           : FindViolation(*payload, suffixes, before, after);
    }
    if (ExtractUnaffectedRecords(type, suffixes, before) !=
        ExtractUnaffectedRecords(type, suffixes, after)) {
      return absl::StrCat("a sibling changed next to ",
                          AppendPathStep("", suffixes[0][0]));
    }
    std::map<std::string, PathSuffixes> suffixes_by_step;
    for (const auto& suffix : suffixes) {
      suffixes_by_step[AppendPathStep("", suffix[0])].push_back(suffix);
    }
    for (auto& [text, inner] : suffixes_by_step) {
      const ConcreteStep& concrete_step = inner[0][0];
      if (inner[0].size() == 1 ||
          HasOtherOneofTarget(concrete_step, suffixes)) {
        continue;
      }
      for (auto& suffix : inner) suffix.remove_prefix(1);
      const std::string violation = FindViolation(
          *FindContainedType(GetValueField(*concrete_step.field)), inner,
          ExtractMessageBytes(concrete_step, before),
          ExtractMessageBytes(AdjustIndex(concrete_step, suffixes), after));
      if (!violation.empty()) return absl::StrCat(violation, " in ", text);
    }
    return "";
  }

 private:
  bool IsRemoval(absl::Span<const ConcreteStep> suffix) const {
    return verb_ == ModelVerb::kDelete && suffix.size() == 1;
  }

  // Whether another target may clear the oneof member that `concrete_step`
  // selects.
  static bool HasOtherOneofTarget(const ConcreteStep& concrete_step,
                                  const PathSuffixes& suffixes) {
    return concrete_step.field->oneof >= 0 &&
           absl::c_any_of(suffixes, [&](const auto& suffix) {
             return suffix[0].field->oneof >= 0 &&
                    suffix[0].field != concrete_step.field;
           });
  }

  // `concrete_step`, once the elements before it have been removed.
  ConcreteStep AdjustIndex(ConcreteStep concrete_step,
                           const PathSuffixes& suffixes) const {
    const auto removed = absl::c_count_if(suffixes, [&](const auto& suffix) {
      return IsRemoval(suffix) && suffix[0].field == concrete_step.field &&
             suffix[0].index < concrete_step.index;
    });
    if (concrete_step.index.has_value()) {
      *concrete_step.index -= static_cast<size_t>(removed);
    }
    return concrete_step;
  }

  // The serialized message at `concrete_step`. `bytes` have no discarded
  // records.
  static std::string ExtractMessageBytes(const ConcreteStep& concrete_step,
                                         absl::string_view bytes) {
    std::string value;
    size_t index = 0;
    for (const WireRecord& record :
         SplitRecords(*concrete_step.field->parent, bytes)) {
      if (record.field != concrete_step.field) continue;
      if (concrete_step.key.has_value()) {
        if (ReadEntryKey(record).scalar() != concrete_step.key->scalar()) {
          continue;
        }
        return ExtractMessageBytes({&concrete_step.field->map_value()},
                                   record.payload);
      }
      if (!concrete_step.index.has_value() || *concrete_step.index == index++) {
        value += record.payload;
      }
    }
    return value;
  }

  // The records on none of `suffixes`. List elements are indexed from the
  // start, so they are compared only if none is removed.
  std::string ExtractUnaffectedRecords(const ModelType& type,
                                       const PathSuffixes& suffixes,
                                       absl::string_view bytes) {
    std::string others;
    std::map<const ModelField*, size_t> counts;
    for (const WireRecord& record : SplitRecords(type, bytes)) {
      const size_t index = counts[record.field]++;
      if (absl::c_none_of(suffixes, [&](const auto& suffix) {
            return AffectsRecord(suffix, record, index);
          })) {
        others.append(record.bytes);
      }
    }
    return others;
  }

  bool AffectsRecord(absl::Span<const ConcreteStep> suffix,
                     const WireRecord& record, size_t index) {
    const ConcreteStep& concrete_step = suffix[0];
    const ModelField* field = record.field;
    if (concrete_step.field->descriptor == nullptr) {
      return static_cast<uint32_t>(WireFormatLite::GetTagFieldNumber(
                 record.tag)) == concrete_step.field->number;
    }
    if (field != concrete_step.field) {
      return field != nullptr && field->oneof >= 0 &&
             field->oneof == concrete_step.field->oneof;
    }
    if (concrete_step.key.has_value()) {
      return ReadEntryKey(record).scalar() == concrete_step.key->scalar();
    }
    return !concrete_step.index.has_value() ||
           field->packed_tag != field->tag || IsRemoval(suffix) ||
           *concrete_step.index == index;
  }

  ModelVerb verb_;
};

// The top-level records, discarded ones included, outside the field or oneof at
// which the path of `edit` starts. Empty if it starts at no declared field.
std::string GetRecordsOffPath(const ModelType& type, const EditSpec& edit,
                              absl::string_view bytes) {
  const std::vector<ModelPathStep>& steps = edit.paths[0].steps;
  if (steps.empty() || steps[0].descends || steps[0].field == nullptr ||
      steps[0].field->descriptor == nullptr) {
    return "";
  }
  const ModelField& first = *steps[0].field;
  std::string records;
  for (const WireRecord& record : SplitRecords(type, bytes)) {
    const bool shares_oneof = first.oneof >= 0 && record.field != nullptr &&
                              record.field->oneof == first.oneof;
    if (record.field != &first && !shares_oneof) records += record.bytes;
  }
  return records;
}

// A new literal keeps its comments, but in a map it drops duplicates of its
// key.
bool KeepsComments(ModelVerb verb, const std::vector<ConcreteStep>& target) {
  if (verb == ModelVerb::kAdd) return true;
  if (verb == ModelVerb::kDelete || target.empty()) return false;
  const ConcreteStep& last = target.back();
  return last.field != nullptr && !last.field->is_message() &&
         (!last.field->repeated || last.index.has_value());
}

// The targets whose comments may be removed, and the oneof members that may be
// cleared.
std::vector<std::string> ListReplacedPaths(ModelVerb verb,
                                           const TargetPaths& targets) {
  std::vector<std::string> paths;
  for (const std::vector<ConcreteStep>& concrete_path : targets) {
    std::string path;
    for (const ConcreteStep& concrete_step : concrete_path) {
      if (concrete_step.field != nullptr && concrete_step.field->oneof >= 0) {
        for (const ModelField& other : concrete_step.field->parent->fields()) {
          if (other.oneof >= 0 && &other != concrete_step.field) {
            paths.push_back(AppendPathStep(path, {&other}));
          }
        }
      }
      // Setting a payload sets the bytes that hold it.
      if (&concrete_step != &concrete_path.back() ||
          concrete_step.field != nullptr) {
        path = AppendPathStep(path, concrete_step);
      }
    }
    if (!KeepsComments(verb, concrete_path)) paths.push_back(path);
  }
  return paths;
}

// Whether `verb` removes overridden map entries that lead to no target.
bool RemovesData(ModelVerb verb) {
  return verb == ModelVerb::kKeep || verb == ModelVerb::kDelete ||
         verb == ModelVerb::kSubstitute;
}

// Every verb removes the overridden entries of the map keys that lead to a
// target, with their comments.
bool IsInRemovedEntry(ModelVerb verb, const TargetPaths& targets,
                      const GeneratedComment& comment) {
  const size_t suffix_offset = comment.owner.find(kOverriddenSuffix);
  if (suffix_offset == std::string::npos) return false;
  return RemovesData(verb) ||
         absl::c_any_of(targets, [&](const std::vector<ConcreteStep>& target) {
           return IsWithin(FormatConcretePath(target),
                           comment.owner.substr(0, suffix_offset));
         });
}

bool MustPreserveComment(ModelVerb verb, const std::vector<std::string>& paths,
                         const GeneratedComment& comment) {
  const bool is_inside = absl::c_any_of(paths, [&](const std::string& path) {
    return IsWithin(comment.owner, path);
  });
  return comment.owner.empty() || is_inside == (verb == ModelVerb::kKeep);
}

}  // namespace

std::string FindBytePreservationError(const ModelType& type,
                                      const EditSpec& edit,
                                      const TargetPaths& targets,
                                      absl::string_view before,
                                      absl::string_view after) {
  if (GetRecordsOffPath(type, edit, before) !=
      GetRecordsOffPath(type, edit, after)) {
    return "a field outside the path changed";
  }
  const std::string used_before = RemoveDiscardedRecords(type, before, true);
  const std::string used_after = RemoveDiscardedRecords(type, after, true);
  if (targets.empty()) {
    return used_before == used_after && after.size() <= before.size()
               ? ""
               : "the data changed although the edit has no target";
  }
  return BytesChecker(edit.verb).FindViolation(
      type, {targets.begin(), targets.end()}, used_before, used_after);
}

std::string FindTextPreservationError(ModelVerb verb,
                                      const TargetPaths& targets,
                                      const CommentedText& before,
                                      absl::string_view after,
                                      bool has_discarded_records) {
  if (targets.empty() && verb != ModelVerb::kKeep && !has_discarded_records &&
      !(RemovesData(verb) && before.has_overridden_entries)) {
    return before.text == after
               ? ""
               : "the data changed although the edit has no target";
  }
  std::vector<std::string> paths;
  if (verb == ModelVerb::kKeep) {
    for (const std::vector<ConcreteStep>& concrete_path : targets) {
      paths.push_back(FormatConcretePath(concrete_path));
    }
  } else {
    paths = ListReplacedPaths(verb, targets);
  }
  size_t offset = 0;
  for (const GeneratedComment& comment : before.comments) {
    if (IsInRemovedEntry(verb, targets, comment) ||
        !MustPreserveComment(verb, paths, comment)) {
      continue;
    }
    offset = after.find(comment.text, offset);
    if (offset == absl::string_view::npos) {
      return "missing comment " + comment.text;
    }
  }
  if (absl::StartsWith(before.text, "\xEF") !=
      absl::StartsWith(after, "\xEF")) {
    return "the byte order mark changed";
  }
  const bool is_crlf = absl::StrContains(before.text, '\r');
  const std::string rest =
      absl::StrReplaceAll(after, {{is_crlf ? "\r\n" : "\n", ""}});
  return rest.find_first_of("\r\n") == std::string::npos
             ? ""
             : "the line terminators are inconsistent";
}

}  // namespace dynmsg::test
