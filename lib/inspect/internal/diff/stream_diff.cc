#include "dynmsg/inspect/internal/diff/stream_diff.h"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/inspect/internal/diff/alignment.h"
#include "dynmsg/inspect/internal/diff/fingerprint.h"

namespace dynmsg::internal {
namespace {

// The minimum needed to detect an insertion, regardless of record size.
constexpr size_t kMinWindowRecords = 4;

// A record that outlives the reader's next call.
struct RecordCopy {
  explicit RecordCopy(const DiffRecord& record)
      : bytes(record.bytes), number(record.number), key(record.key) {}

  DiffRecord view() const { return {bytes, number, key}; }

  std::string bytes;
  uint64_t number;
  std::optional<std::string> key;
};

// The records of one stream that have been read but not yet compared.
class RecordWindow {
 public:
  RecordWindow(const DiffRules& rules, DiffInput::InputSide side,
               Differ::RecordCallback read_record)
      : rules_(rules), side_(side), read_record_(read_record) {}

  // Reads one record ahead of those buffered. Only Fill copies it.
  absl::Status Peek() {
    if (peeked_.has_value() || is_at_end_) return absl::OkStatus();
    ABSL_ASSIGN_OR_RETURN(peeked_, read_record_());
    is_at_end_ = !peeked_.has_value();
    return absl::OkStatus();
  }

  // The first record that is not yet compared, or null. Call Peek first.
  const DiffRecord* first() const {
    if (!buffered_.empty()) return &buffered_.front()->record;
    return peeked_.has_value() ? &*peeked_ : nullptr;
  }
  void DropFirst() {
    if (buffered_.empty()) return peeked_.reset();
    buffered_bytes_ -= buffered_.front()->record.bytes.size();
    buffered_.pop_front();
  }

  absl::Status Fill() {
    while (buffered_.size() < kMinWindowRecords ||
           (buffered_.size() < kDiffWindowRecords &&
            buffered_bytes_ < kDiffWindowBytes)) {
      ABSL_RETURN_IF_ERROR(Peek());
      if (!peeked_.has_value()) break;
      buffered_.push_back(
          std::make_unique<BufferedRecord>(rules_, side_, *peeked_));
      buffered_bytes_ += peeked_->bytes.size();
      peeked_.reset();
      ABSL_RETURN_IF_ERROR(buffered_.back()->input.Prepare());
    }
    return absl::OkStatus();
  }

  size_t size() const { return buffered_.size(); }
  DiffValue operator()(size_t i) const {
    return buffered_[i]->input.GetRootValue();
  }

  void MarkDone(std::optional<size_t> index) {
    if (!index.has_value()) return;
    buffered_[*index]->is_done = true;
    ++done_count_;
  }
  // Records in the second half may match records that are not read yet.
  bool needs_filling() const {
    return !is_at_end_ && 2 * done_count_ >= size();
  }
  void DropDone() {
    std::erase_if(buffered_,
                  [&](const std::unique_ptr<BufferedRecord>& buffered) {
                    if (buffered->is_done) {
                      buffered_bytes_ -= buffered->record.bytes.size();
                    }
                    return buffered->is_done;
                  });
    done_count_ = 0;
  }

 private:
  struct BufferedRecord {
    BufferedRecord(const DiffRules& rules, DiffInput::InputSide side,
                   const DiffRecord& read)
        : copy(read),
          record(copy.view()),
          input(rules, side, {&record.bytes, 1}, record) {}

    RecordCopy copy;
    DiffRecord record;
    DiffInput input;
    bool is_done = false;
  };

  const DiffRules& rules_;
  DiffInput::InputSide side_;
  Differ::RecordCallback read_record_;
  std::optional<DiffRecord> peeked_;
  bool is_at_end_ = false;
  std::deque<std::unique_ptr<BufferedRecord>> buffered_;
  size_t buffered_bytes_ = 0;
  size_t done_count_ = 0;
};

// Aligns two full windows, and compares about half of their records.
absl::Status CompareWindows(RecordWindow& before, RecordWindow& after,
                            ValueComparer& comparer) {
  ABSL_RETURN_IF_ERROR(before.Fill());
  ABSL_RETURN_IF_ERROR(after.Fill());
  const DiffSequence old_records{before.size(), before};
  const DiffSequence new_records{after.size(), after};
  ABSL_RETURN_IF_ERROR(
      AlignSequences(old_records, new_records, &ValueComparer::AreEquivalent,
                     [&](const AlignedPair& pair) {
                       if (before.needs_filling() || after.needs_filling()) {
                         return absl::OkStatus();
                       }
                       before.MarkDone(pair.before);
                       after.MarkDone(pair.after);
                       return comparer.Compare(old_records, new_records, pair);
                     }));
  before.DropDone();
  after.DropDone();
  return absl::OkStatus();
}

// Whether the diff treats two records as equal.
absl::StatusOr<bool> AreRecordsEquivalent(const DiffRules& rules,
                                          const DiffRecord& before,
                                          const DiffRecord& after) {
  if (before.bytes == after.bytes) return true;
  DiffInput old_input(rules, DiffInput::InputSide::kBefore, {&before.bytes, 1},
                      before);
  DiffInput new_input(rules, DiffInput::InputSide::kAfter, {&after.bytes, 1},
                      after);
  ABSL_RETURN_IF_ERROR(old_input.Prepare());
  ABSL_RETURN_IF_ERROR(new_input.Prepare());
  return ValueComparer::AreEquivalent(old_input.GetRootValue(),
                                      new_input.GetRootValue());
}

// Pairs records by position and similarity, or by their ascending record keys.
absl::Status DiffOrderedStreams(const DiffRules& rules,
                                RecordWindow& old_window,
                                RecordWindow& new_window,
                                ValueComparer& comparer) {
  while (true) {
    ABSL_RETURN_IF_ERROR(old_window.Peek());
    ABSL_RETURN_IF_ERROR(new_window.Peek());
    const DiffRecord* a = old_window.first();
    const DiffRecord* b = new_window.first();
    if (a == nullptr && b == nullptr) return absl::OkStatus();
    if (a == nullptr || b == nullptr) {
      ABSL_RETURN_IF_ERROR(DiffRecords(rules, a, b, comparer));
    } else if (a->key.has_value() && b->key.has_value()) {
      if (*a->key != *b->key) (*a->key < *b->key ? b : a) = nullptr;
      ABSL_RETURN_IF_ERROR(DiffRecords(rules, a, b, comparer));
    } else {
      // Alignment starts only at a real difference. Windows of equivalent
      // streams can end at different records, and would then be misaligned.
      ABSL_ASSIGN_OR_RETURN(const bool is_equivalent,
                            AreRecordsEquivalent(rules, *a, *b));
      if (!is_equivalent) {
        ABSL_RETURN_IF_ERROR(CompareWindows(old_window, new_window, comparer));
        continue;
      }
    }
    if (a != nullptr) old_window.DropFirst();
    if (b != nullptr) new_window.DropFirst();
  }
}

// The records of one stream that are not matched yet, by key fingerprint.
class UnmatchedRecords {
 public:
  bool empty() const { return records_.empty(); }

  void Add(uint64_t key, const DiffRecord& record) {
    by_key_[key].push_back(records_.emplace(records_.end(), record));
  }

  // Removes the earliest record with `key`.
  std::optional<RecordCopy> Take(uint64_t key) {
    const auto entry = by_key_.find(key);
    if (entry == by_key_.end()) return std::nullopt;
    RecordCopy record = std::move(*entry->second.front());
    records_.erase(entry->second.front());
    entry->second.pop_front();
    if (entry->second.empty()) by_key_.erase(entry);
    return record;
  }

  // Removes all records, and returns them in stream order.
  std::list<RecordCopy> TakeAll() {
    by_key_.clear();
    return std::exchange(records_, {});
  }

 private:
  std::list<RecordCopy> records_;
  absl::flat_hash_map<uint64_t, std::list<std::list<RecordCopy>::iterator>>
      by_key_;
};

// Pairs records by their key fields, in any order: a symmetric hash join. The
// nth record with a key pairs with the nth with that key in the other stream.
class KeyedStreamDiff {
 public:
  KeyedStreamDiff(const DiffRules& rules, KeyFields key_fields,
                  ValueComparer& comparer)
      : rules_(rules),
        key_fields_(std::move(key_fields)),
        comparer_(comparer) {}

  absl::Status Run(RecordWindow& old_window, RecordWindow& new_window) {
    while (true) {
      ABSL_RETURN_IF_ERROR(old_window.Peek());
      ABSL_RETURN_IF_ERROR(new_window.Peek());
      const DiffRecord* a = old_window.first();
      const DiffRecord* b = new_window.first();
      if (a == nullptr || b == nullptr || !old_records_.empty() ||
          !new_records_.empty() || a->bytes != b->bytes) {
        if (a != nullptr) {
          ABSL_RETURN_IF_ERROR(MatchRecord(InputSide::kBefore, *a));
        }
        if (b != nullptr) {
          ABSL_RETURN_IF_ERROR(MatchRecord(InputSide::kAfter, *b));
        }
      }
      if (b == nullptr) {
        ABSL_RETURN_IF_ERROR(ReportUnmatched(InputSide::kBefore));
      }
      if (a == nullptr) {
        ABSL_RETURN_IF_ERROR(ReportUnmatched(InputSide::kAfter));
      }
      if (a == nullptr && b == nullptr) return absl::OkStatus();
      old_window.DropFirst();
      new_window.DropFirst();
    }
  }

 private:
  using InputSide = DiffInput::InputSide;

  // Compares `record` with the matching record, or stores it until that is
  // read.
  absl::Status MatchRecord(InputSide side, const DiffRecord& record) {
    DiffInput input(rules_, side, {&record.bytes, 1}, record);
    ABSL_RETURN_IF_ERROR(input.Prepare());
    ABSL_ASSIGN_OR_RETURN(
        const uint64_t key,
        ComputeKeyFingerprint(input.GetRootValue(), key_fields_));
    const bool is_old = side == InputSide::kBefore;
    const std::optional<RecordCopy> copy =
        (is_old ? new_records_ : old_records_).Take(key);
    if (!copy.has_value()) {
      (is_old ? old_records_ : new_records_).Add(key, record);
      return absl::OkStatus();
    }
    const DiffRecord match = copy->view();
    return DiffRecords(rules_, is_old ? &record : &match,
                       is_old ? &match : &record, comparer_);
  }

  // Requires that the other stream has ended.
  absl::Status ReportUnmatched(InputSide side) {
    const bool is_old = side == InputSide::kBefore;
    for (const RecordCopy& copy :
         (is_old ? old_records_ : new_records_).TakeAll()) {
      const DiffRecord record = copy.view();
      ABSL_RETURN_IF_ERROR(DiffRecords(rules_, is_old ? &record : nullptr,
                                       is_old ? nullptr : &record, comparer_));
    }
    return absl::OkStatus();
  }

  const DiffRules& rules_;
  KeyFields key_fields_;
  ValueComparer& comparer_;
  UnmatchedRecords old_records_;
  UnmatchedRecords new_records_;
};

}  // namespace

absl::Status DiffRecords(const DiffRules& rules, const DiffRecord* before,
                         const DiffRecord* after, ValueComparer& comparer) {
  if (before != nullptr && after != nullptr && before->bytes == after->bytes) {
    return absl::OkStatus();
  }
  const DiffRecord* const records[] = {before, after};
  std::optional<DiffInput> inputs[2];
  DiffValue roots[2];
  for (const int i : {0, 1}) {
    if (records[i] == nullptr) continue;
    DiffInput& input =
        inputs[i].emplace(rules, static_cast<DiffInput::InputSide>(i),
                          WireNode(&records[i]->bytes, 1), *records[i]);
    ABSL_RETURN_IF_ERROR(input.Prepare());
    roots[i] = input.GetRootValue();
  }
  return comparer.Compare(before != nullptr ? &roots[0] : nullptr,
                          after != nullptr ? &roots[1] : nullptr);
}

absl::Status DiffStreams(const DiffRules& rules, Differ::RecordCallback before,
                         Differ::RecordCallback after,
                         ValueComparer& comparer) {
  RecordWindow old_window(rules, DiffInput::InputSide::kBefore, before);
  RecordWindow new_window(rules, DiffInput::InputSide::kAfter, after);
  ABSL_RETURN_IF_ERROR(old_window.Peek());
  ABSL_RETURN_IF_ERROR(new_window.Peek());
  const auto has_record_keys = [](const RecordWindow& window) {
    return window.first() != nullptr && window.first()->key.has_value();
  };
  KeyFields key_fields = GetKeyFields(&rules.type.layout(), rules);
  if (key_fields.empty() ||
      (has_record_keys(old_window) && has_record_keys(new_window))) {
    return DiffOrderedStreams(rules, old_window, new_window, comparer);
  }
  return KeyedStreamDiff(rules, std::move(key_fields), comparer)
      .Run(old_window, new_window);
}

}  // namespace dynmsg::internal
