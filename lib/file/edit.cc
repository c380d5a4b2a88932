#include "dynmsg/file/edit.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/edit_script.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/edit_run.h"
#include "dynmsg/file/internal/output_encoding.h"
#include "dynmsg/file/internal/record_editor.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/file/writer.h"
#include "dynmsg/io/file_lock.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/io/output.h"

namespace dynmsg {
namespace {

using internal::EditRun;

// Opens the output of an edit: `target`, or the report of a dry run.
absl::StatusOr<OutputFile> OpenEditOutput(const FileTarget& target,
                                          absl::Span<const FileSource> sources,
                                          const TypeResolver& types,
                                          const FileEditOptions& options) {
  ABSL_ASSIGN_OR_RETURN(
      OutputFile output,
      OutputFile::Open(options.dry_run_target.value_or(target), sources, types,
                       options.writer.file));
  if (options.dry_run_target) {
    ABSL_RETURN_IF_ERROR(output.StartReport());
  }
  return output;
}

// Edits `source` only until a record changes. If none does, returns the run
// that found this out, whose result is then the stored file itself: compressing
// it again would give other bytes.
std::unique_ptr<EditRun> FindUnchangedRun(const EditScript& script,
                                          const FileSource& source,
                                          const TypeResolver& types,
                                          FileEditOptions options,
                                          EditRun::PassOptions pass) {
  // The real run would repeat the warnings of a pass that stops early.
  auto pending =
      std::make_shared<std::optional<std::vector<absl::Status>>>(std::in_place);
  const auto on_warning = options.reader.on_warning;
  options.reader.on_warning = [pending,
                               on_warning](const absl::Status& warning) {
    if (pending->has_value()) return (*pending)->push_back(warning);
    if (on_warning) on_warning(warning);
  };
  auto run = std::make_unique<EditRun>(script, types, std::move(options));
  pass.output = nullptr;
  pass.stops_at_first_change = true;
  const auto input = run->OpenInput(source);
  // An error shows again in the real run, after the records before it.
  if (!input.ok() ||
      run->EditInput(**input, pass,
                     [](absl::string_view) { return absl::OkStatus(); })
          .value_or(true)) {
    return nullptr;
  }
  const std::vector<absl::Status> warnings =
      std::exchange(*pending, std::nullopt)
          .value_or(std::vector<absl::Status>());
  for (const absl::Status& warning : warnings) {
    run->options().reader.on_warning(warning);
  }
  return run;
}

absl::Status CopyStoredBytes(const FileSource& source,
                             const ReaderOptions& options, Sink sink) {
  ABSL_ASSIGN_OR_RETURN(Input input,
                        source.Open({.compression = Compression::kNone,
                                     .use_mmap = options.use_mmap,
                                     .should_cancel = options.should_cancel}));
  while (true) {
    ABSL_ASSIGN_OR_RETURN(const absl::string_view piece, input.Peek(1));
    if (piece.empty()) return input.CheckNotTruncated();
    ABSL_RETURN_IF_ERROR(sink(piece));
    input.Skip(piece.size());
  }
}

absl::StatusOr<EditReport> WriteEditedFiles(
    const EditScript& script, absl::Span<const FileSource> sources,
    const TypeResolver& types, const FileTarget& target, bool is_new_message,
    EditRun& run, OutputFile& output) {
  const FileEditOptions& options = run.options();
  EditRun::PassOptions pass = {.encoding = {},
                               .output = &output,
                               .is_display = internal::IsDisplay(target),
                               .has_several_inputs = sources.size() > 1,
                               .is_new_message = is_new_message};
  bool holds_one_message = false;
  for (const FileSource& source : sources) {
    ABSL_ASSIGN_OR_RETURN(const auto input, run.OpenInput(source));
    pass.replaces_input = target.ReplacesAnyOf({source});
    if (&source == &sources.front()) {
      ABSL_ASSIGN_OR_RETURN(
          pass.encoding, internal::ChooseOutputEncoding(
                             target, options.writer,
                             {internal::OutputContext::Content::kEditedMessages,
                              input.get(), pass.has_several_inputs}));
      holds_one_message =
          pass.encoding.framing == Framing::kNone &&
          (!pass.is_display || pass.encoding.format == Format::kBinary);
      if (!options.dry_run_target) {
        ABSL_RETURN_IF_ERROR(output.SetEncoding(pass.encoding));
      }
    }
    if (sources.size() == 1 && source.IsRegularFile() &&
        !options.dry_run_target && pass.encoding == input->encoding() &&
        pass.encoding.compression != Compression::kNone &&
        options.writer.json == JsonStyleOptions()) {
      if (const auto unchanged =
              FindUnchangedRun(script, source, types, options, pass)) {
        ABSL_RETURN_IF_ERROR(output.SetEncoding({}));
        ABSL_RETURN_IF_ERROR(CopyStoredBytes(source, options.reader, output));
        return unchanged->Finish();
      }
    }
    ABSL_RETURN_IF_ERROR(run.EditInput(*input, pass, output).status());
  }
  ABSL_ASSIGN_OR_RETURN(EditReport report, run.Finish());
  if (holds_one_message && output.unframed_message_count() == 0) {
    return internal::AnnotateFileError(target.name(),
                                       internal::MakeNoMessageLeftError());
  }
  return report;
}

absl::StatusOr<EditReport> EditIntoTarget(const EditScript& script,
                                          absl::Span<const FileSource> sources,
                                          const TypeResolver& types,
                                          const FileTarget& target,
                                          const FileEditOptions& options,
                                          bool is_new_message) {
  EditRun run(script, types, options);
  ABSL_RETURN_IF_ERROR(run.Prepare());
  ABSL_ASSIGN_OR_RETURN(OutputFile output,
                        OpenEditOutput(target, sources, types, run.options()));
  absl::StatusOr<EditReport> report = WriteEditedFiles(
      script, sources, types, target, is_new_message, run, output);
  ABSL_RETURN_IF_ERROR(output.Close(report.status()));
  return report;
}

// `paths` without the second names of files, which would be edited twice, each
// with its canonical path.
std::vector<std::pair<std::string, std::string>> ListDistinctFiles(
    absl::Span<const std::string> paths) {
  std::set<std::string> seen;
  std::vector<std::pair<std::string, std::string>> files;
  for (const std::string& path : paths) {
    std::error_code error;
    std::string canonical = std::filesystem::canonical(path, error);
    if (error || seen.insert(canonical).second) {
      files.emplace_back(path, std::move(canonical));
    }
  }
  return files;
}

// Whether the process may hold a lock and a temporary file for each file.
bool HasDescriptorsFor(size_t file_count) {
  rlimit limit = {};
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
         file_count <= limit.rlim_cur / 4;
}

// Every process locks in the order of canonical paths, so none deadlock.
absl::StatusOr<std::vector<FileLock>> LockFiles(
    absl::Span<const std::pair<std::string, std::string>> files,
    const ReaderOptions& options) {
  std::map<std::string, std::string> paths;
  for (const auto& [path, canonical] : files) paths.emplace(canonical, path);
  std::set<std::pair<dev_t, ino_t>> locked;  // Hard links share one lock.
  std::vector<FileLock> locks;
  for (const auto& [canonical, path] : paths) {
    struct stat state = {};
    const auto has_links = [&] {
      return stat(path.c_str(), &state) == 0 && state.st_nlink > 1;
    };
    if (has_links() && locked.contains({state.st_dev, state.st_ino})) continue;
    ABSL_ASSIGN_OR_RETURN(FileLock lock,
                          FileLock::Acquire(path, options.should_cancel));
    locks.push_back(std::move(lock));
    if (has_links()) locked.emplace(state.st_dev, state.st_ino);
  }
  return locks;
}

absl::StatusOr<EditReport> ListChangesInPlace(
    absl::Span<const std::pair<std::string, std::string>> files, EditRun& run,
    OutputFile& report) {
  for (const auto& [path, canonical] : files) {
    ABSL_ASSIGN_OR_RETURN(const auto input, run.OpenInput(path));
    const EditRun::PassOptions pass = {.encoding = input->encoding(),
                                       .output = &report,
                                       .has_several_inputs = files.size() > 1,
                                       .is_in_place = true,
                                       .replaces_input = true};
    ABSL_RETURN_IF_ERROR(run.EditInput(*input, pass, report).status());
  }
  return run.Finish();
}

}  // namespace

absl::StatusOr<EditReport> EditFiles(const EditScript& script,
                                     absl::Span<const FileSource> sources,
                                     const TypeResolver& types,
                                     const FileTarget& target,
                                     const FileEditOptions& options) {
  return EditIntoTarget(script, sources, types, target, options,
                        /*is_new_message=*/false);
}

absl::StatusOr<EditReport> EditFilesInPlace(const EditScript& script,
                                            absl::Span<const std::string> paths,
                                            const TypeResolver& types,
                                            const FileEditOptions& options) {
  const EncodingOptions& encoding = options.writer.encoding;
  if (encoding.format || encoding.framing || encoding.compression) {
    return absl::InvalidArgumentError(
        "an edit in place cannot change the encoding");
  }
  EditRun run(script, types, options);
  ABSL_RETURN_IF_ERROR(run.Prepare());
  const auto files = ListDistinctFiles(paths);
  if (options.dry_run_target) {
    const std::vector<FileSource> sources(paths.begin(), paths.end());
    ABSL_ASSIGN_OR_RETURN(
        OutputFile output,
        OpenEditOutput(*options.dry_run_target, sources, types, run.options()));
    absl::StatusOr<EditReport> report = ListChangesInPlace(files, run, output);
    ABSL_RETURN_IF_ERROR(output.Close(report.status()));
    return report;
  }

  // With too many files to keep locked, a concurrent edit is refused when the
  // targets are verified, and not waited for.
  const bool keeps_descriptors = HasDescriptorsFor(files.size());
  std::vector<FileLock> locks;
  if (keeps_descriptors) {
    ABSL_ASSIGN_OR_RETURN(locks, LockFiles(files, options.reader));
  }
  std::vector<Output> outputs;
  for (const auto& [path, canonical] : files) {
    ABSL_ASSIGN_OR_RETURN(Output output, Output::ReplaceFile(path));
    ABSL_ASSIGN_OR_RETURN(const auto input, run.OpenInput(path));
    output.SetCompression(input->encoding().compression);
    const EditRun::PassOptions pass = {.encoding = input->encoding(),
                                       .is_in_place = true,
                                       .replaces_input = true};
    ABSL_ASSIGN_OR_RETURN(const bool is_changed,
                          run.EditInput(*input, pass, output));
    if (!is_changed) continue;
    ABSL_RETURN_IF_ERROR(output.Stage(/*close_descriptor=*/!keeps_descriptors));
    outputs.push_back(std::move(output));
  }
  ABSL_ASSIGN_OR_RETURN(EditReport report, run.Finish());
  ABSL_RETURN_IF_ERROR(
      internal::CheckNotCancelled(options.reader.should_cancel));
  ABSL_RETURN_IF_ERROR(Output::FinishAll(absl::MakeSpan(outputs)));
  return report;
}

absl::StatusOr<EditReport> CreateMessageFile(const EditScript& script,
                                             const TypeResolver& types,
                                             const FileTarget& target,
                                             const FileEditOptions& options) {
  if (types.type_name().empty()) {
    return AttachErrorReason(
        absl::InvalidArgumentError("a new message needs a type"),
        ErrorReason::kTypeRequired);
  }
  FileEditOptions new_options = options;
  new_options.reader.encoding = {Format::kBinary, Framing::kNone,
                                 Compression::kNone};
  new_options.reader.filter.clear();
  EncodingOptions& encoding = new_options.writer.encoding;
  if (target.IsTerminal() && !encoding.format && !encoding.framing) {
    encoding.format = Format::kText;
  }
  return EditIntoTarget(script, {FileSource::FromBytes("", "the new message")},
                        types, target, new_options,
                        /*is_new_message=*/true);
}

}  // namespace dynmsg
