// An opened file whose encoding and message type are decided.

#ifndef DYNMSG_FILE_INTERNAL_TYPED_INPUT_H_
#define DYNMSG_FILE_INTERNAL_TYPED_INPUT_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/types/span.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/inspect/guess.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/records.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {

class TypedInput {
 public:
  static absl::StatusOr<std::unique_ptr<TypedInput>> Open(
      const FileSource& source, const TypeResolver& types,
      const ReaderOptions& options);

  const FileSource& source() const { return source_; }
  const ReaderOptions& options() const { return options_; }
  RecordReader& records() { return records_; }
  const RecordReader& records() const { return records_; }
  const Input& input() const { return records_.input(); }
  const std::string& name() const { return input().name(); }

  FileEncoding encoding() const {
    return {format_, records_.framing(), input().compression()};
  }
  Format format() const { return format_; }
  bool is_stream() const { return IsStream(records_.framing()); }

  // Without a type, type() is google.protobuf.Empty.
  bool has_type() const { return has_type_; }
  const Type& type() const { return type_; }
  const std::optional<Filter>& filter() const { return filter_; }

  void SetType(const Type& type);
  absl::Status SetFilter(absl::string_view text,
                         const FilterOptions& options = {});

  // Fails without a type, unless the file is binary and `types` has no schema.
  absl::Status RequireTypeIfSchemaGiven(const TypeResolver& types);

  // Fails if `reads_key`, unless the records have keys.
  absl::Status CheckHasKeys(bool reads_key) const;

  // For ReaderOptions::max_records.
  uint64_t selected_count() const { return selected_count_; }
  void AddSelectedCount(uint64_t count) { selected_count_ += count; }

  // Keeps, for each ErrorReason, the warning of the earliest record.
  // Thread-safe.
  void AddWarning(const StreamRecord& record, const absl::Status& warning);
  bool HasWarnings();
  void DeliverWarnings();

  // Keeps the start of a first record that has unknown fields.
  void SetSample(absl::string_view bytes);
  // Warns if another type explains that sample. Call it when nothing matched.
  void ExplainEmptyResult();

 private:
  TypedInput(FileSource source, ReaderOptions options, RecordReader records,
             Format format, Type type, bool has_type)
      : source_(std::move(source)),
        options_(std::move(options)),
        records_(std::move(records)),
        format_(format),
        type_(std::move(type)),
        has_type_(has_type) {}

  // Both consume the first record to suggest a type.
  absl::Status MakeMissingTypeError(const TypeResolver& types);
  std::vector<TypeGuess> RankTypesOfFirstRecord(const Schema& schema);

  FileSource source_;
  ReaderOptions options_;
  RecordReader records_;
  Format format_;
  Type type_;
  bool has_type_;
  std::optional<Filter> filter_;
  uint64_t selected_count_ = 0;
  std::string sample_;

  absl::Mutex warnings_mutex_;
  // By reason: the record's number and the warning.
  std::map<ErrorReason, std::pair<uint64_t, absl::Status>> warnings_;
};

// Returns the type of every file, if that is known before any is opened. It
// also compiles `options.filter`, so that a mistake shows before data is read.
absl::StatusOr<std::optional<Type>> PrepareType(const TypeResolver& types,
                                                const ReaderOptions& options);

// Opens each of `sources` in turn, until `options.max_records` are selected.
// Returns how many records were.
absl::StatusOr<uint64_t> ForEachInput(
    absl::Span<const FileSource> sources, const TypeResolver& types,
    ReaderOptions options,
    absl::FunctionRef<absl::Status(TypedInput&)> use_input);

// An error with ErrorReason::kNoMatch.
absl::Status MakeNoMatchError(absl::string_view message);

// The warning for SelectionReport::first_unsearched_path.
absl::Status MakeUnknownFieldsWarning(const std::string& field_path);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_TYPED_INPUT_H_
