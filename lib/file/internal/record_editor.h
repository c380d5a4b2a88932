// Edits one record at a time, and leaves the rest of its bytes as they are.

#ifndef DYNMSG_FILE_INTERNAL_RECORD_EDITOR_H_
#define DYNMSG_FILE_INTERNAL_RECORD_EDITOR_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/edit.h"
#include "dynmsg/file/internal/edit_totals.h"
#include "dynmsg/file/internal/record_encoder.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/file/reader.h"

namespace dynmsg::internal {

// How the records of one input are edited.
struct EditPass {
  // Whether a record is written in the representation that it was read in.
  bool KeepsFormat() const;
  // Whether the records are edited as text, with their comments.
  bool EditsText() const;
  // Whether records are shown one after another for a person to read.
  bool ShowsRecords() const;
  bool HoldsOneMessage() const;

  TypedInput& input;
  const Edit& edit;
  const FileEditOptions& options;
  FileEncoding encoding;  // Of the output.
  // For a dry run, the report. Otherwise null in place, and if nothing is kept.
  OutputFile* output = nullptr;
  bool is_display = false;
  bool has_several_inputs = false;  // In one output.
  bool is_new_message = false;
  // Each input is its own output, which is used only if something changes.
  bool is_in_place = false;
};

// Each thread needs its own.
class RecordEditor {
 public:
  RecordEditor(const EditPass& pass, ThreadEditCounts& counts);

  // Writes the edited record, with its framing.
  absl::Status operator()(const DecodedRecord& record, Sink sink);

  enum class Outcome : uint8_t {
    kCopied,       // The payload is the stored one.
    kSpliced,      // Only the edited parts differ from it.
    kRegenerated,  // It is printed or serialized from the message.
    kDropped,
  };
  // What the last call did.
  Outcome outcome() const { return outcome_; }
  // The edited message in binary, after kRegenerated.
  absl::string_view message_bytes() const { return message_bytes_; }

 private:
  absl::Status EditLargeMessage(const DecodedRecord& record, Sink sink);
  // Sets `edited_`: text if the pass edits text, and otherwise binary.
  absl::StatusOr<ThreadEditCounts::RecordResult> ApplyEdit(
      const DecodedRecord& record);
  absl::Status StartRecord(const DecodedRecord& record, Sink sink);
  absl::Status WriteRegenerated(const DecodedRecord& record, Sink sink);
  absl::Status WritePayload(const DecodedRecord& record,
                            absl::string_view payload, Sink sink) const;

  const EditPass& pass_;
  ThreadEditCounts& counts_;
  bool keeps_format_;
  bool keeps_frames_;
  bool edits_text_;
  bool holds_one_message_;
  bool can_drop_records_;
  RecordEncoder encoder_;
  Outcome outcome_ = Outcome::kCopied;
  std::string edited_;
  absl::string_view message_bytes_;
  std::string json_;
};

// For an output without a framing whose messages are all dropped.
absl::Status MakeNoMessageLeftError();

// Whether the output of `pass` is its input, except for the edit. It then needs
// RecordReader::trailer too.
bool KeepsFrames(const EditPass& pass);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_RECORD_EDITOR_H_
