// The rules of docs/safety.md, through the command.

#include "gtest/gtest.h"
#include "tests/command/cases.h"

namespace dynmsg::test {
namespace {

constexpr OutputCase kSafetyCases[] = {
    // The output is the result of all steps.
    {"UnmatchedStepDoesNotUndoTheOthers",
     R"(for f in order.binpb order.txtpb orders.jsonl; do
          shop edit -e 'del customer' -e 'del items[?price > 99]' $f > out || echo $?; status shop get customer out; done)",
     "1\nexit 1\n1\nexit 1\n1\nexit 1\n",
     "-e #2: del items[?price > 99]: matched nothing"},
    {"UnmatchedKeepKeepsNothing",
     R"(shop keep voucher --allow-empty order.binpb | wc -c; shop keep extra --allow-empty orders.jsonl
        shop keep voucher order.binpb > out || echo $?; wc -c < out)",
     "0\n{}\n{}\n{}\n1\n0\n", "keep voucher: matched nothing"},
    {"AllowEmptyChangesOnlyTheExitStatus",
     R"(run() { shop edit -e 'keep voucher' -e 'set id 7' order.binpb "$@"; }
        run > a || echo $?; run --allow-empty > b; cmp a b; shop get . b)",
     "1\nid: 7\n", "matched nothing"},

    // Only exit status 0 writes a file.
    {"ExitStatusOneWritesNoFile",
     R"(cp orders.jsonl old.jsonl
        for target in new.jsonl old.jsonl; do
          status shop edit -e 'del customer' -e 'del extra' orders.jsonl -o $target
          status shop get extra orders.jsonl -o $target
          status shop cat --where 'id < 5' - -o $target < orders.jsonl; done
        test ! -e new.jsonl; cmp old.jsonl orders.jsonl)",
     "exit 1\nexit 1\nexit 1\nexit 1\nexit 1\nexit 1\n", "not written"},
    {"KeepMustMatchInEveryFile",
     R"(cat order.binpb orders.jsonl > old; status shop keep voucher -i order.binpb orders.jsonl
        cat order.binpb orders.jsonl | cmp - old)",
     "exit 1\n", "matched nothing in order.binpb"},
    {"MoreFilesThanDescriptors",
     R"(for i in $(seq 60); do cp order.binpb $i.pb; done; (ulimit -n 32; shop set id 7 -i *.pb)
        shop get id *.pb | uniq -c | xargs; ls -A | grep -c dynmsg || true)",
     "60 7\n0\n"},
    {"HardLinksAreEachEdited",
     "ln order.binpb b.binpb; shop set id 7 -i order.binpb b.binpb; shop get "
     "id order.binpb b.binpb",
     "7\n7\n"},

    // The output's encoding.
    {"SameExtensionKeepsTheEncoding",
     R"(cp order.binpb m.onnx; shop cat m.onnx -o m.onnx; cmp m.onnx order.binpb
        gzip -k m.onnx; shop cat m.onnx.gz -o n.onnx; cmp n.onnx order.binpb
        shop get card m.onnx -o c.onnx; dynmsg get -d shop.proto -t Card --from binary brand c.onnx)",
     "visa\n"},
    {"EditOfBinaryStaysBinary",
     "shop set id 1042 order.binpb -o out; cmp out order.binpb"},
    {"PlainValuesStayLines",
     "cp order.binpb a.dat; shop get items.sku a.dat -o b.dat; cat b.dat",
     "tea-green\nteapot\ncup\n"},
    {"DevicesNeedNoFormat", "shop cat order.binpb -o /dev/stdout | head -1",
     "id: 1042\n"},
    {"InputCompression",
     R"(shop cat order.binpb -o a.pb.zlib; cp a.pb.zlib b.pb; cp order.binpb c.gz
        shop get id a.pb.zlib; shop get id --compression zlib b.pb; shop get id --compression none c.gz)",
     "1042\n1042\n1042\n"},

    // The roles of arguments.
    {"FileNameIsAValue",
     "shop add 'items[1].tags' order.txtpb order.binpb | shop get "
     "'items[1].tags[-1]'",
     "order.txtpb\n"},
    {"PathIsNotAFile",
     ": > status; shop keep status < order.binpb | shop get .",
     "status: PAID\n"},
    {"InPlaceMayComeLast",
     "shop add 'items[1].tags' a order.binpb -i; shop get 'items[1].tags[-1]' "
     "order.binpb",
     "a\n"},

    // Validation.
    {"ForceSkipsValidation",
     R"(printf '\x0a\x03Ada\x12\x03a@b' > c.pb; dynmsg set -d shop.proto -t Item quantity 5 --force -i c.pb
        printf '\x3a\x01\xff' > bad.pb; shop set voucher v --force -i bad.pb; shop get voucher bad.pb)",
     "v\n"},
    {"OtherEditsStayLazy",
     R"(printf '\x3a\x01\xff' > bad.pb; shop set id 7 bad.pb -o out.pb; shop get id out.pb)",
     "7\n"},

    // Other writers.
    {"EmptyTemporaryFileMayBeOpen",
     "exec 3> out.pb; shop cat order.binpb -o out.pb 3>&-; cmp out.pb "
     "order.binpb"},
    // The input is a FIFO, so the edit cannot end before the target has
    // changed.
    {"TargetThatChangesDuringTheEditStays",
     R"(mkfifo pipe
        for change in 'echo x >> t.pb' 'echo abc > t.pb' 'echo new > n; mv n t.pb'; do
          echo old > t.pb; touch -d yesterday t.pb; status shop set id 7 pipe -o t.pb &
          { eval "$change"; cat order.binpb; } > pipe; wait; xargs < t.pb; done)",
     "exit 2\nold x\nexit 2\nabc\nexit 2\nnew\n", "another process"},

    // What is removed is gone.
    {"KeepDropsSupersededOccurrences",
     R"(printf '\x1a\x08\x0a\x06SECRET\x1a\x03\x0a\x01x' > s.pb; shop keep customer.name -i s.pb
        grep -c SECRET s.pb || true; shop get customer.name s.pb)",
     "0\nx\n"},
    {"LossyEditNeverCopiesUndeclaredKeys",
     R"(printf '{"id":"1","ssn":"SECRET"}\n' > u.jsonl; shop keep id --lossy u.jsonl
        shop keep id --lossy --dry-run u.jsonl | grep -c ssn; shop set id 1 --lossy -i u.jsonl; cat u.jsonl)",
     "{\"id\":\"1\"}\n1\n{\"id\":\"1\"}\n"},
    {"KeepDropsUnknownFields",
     R"(printf '\x1a\x05\x0a\x01x\x48\x07' > u.pb; shop keep customer u.pb | shop get .
        shop keep 'customer,customer.#9' u.pb | shop get .)",
     "customer { name: \"x\" }\ncustomer { name: \"x\" 9: 7 }\n"},
    {"CommentGoesWithItsField",
     R"(printf 'id: 1\n\n# Detached.\n\n# Secret.\nvoucher: "v"\n' > a.txtpb; shop del voucher a.txtpb | grep '#')",
     "# Detached.\n"},
    {"ForcePassesOverAnUnknownAny",
     R"(printf '\x1a\x03\x0a\x01x\x4a\x0a\x0a\x03a/B\x12\x03\x0a\x01y' > any.pb
        shop del ..name --force any.pb | shop get 'length(extra.value)')",
     "3\n", "passed over unknown fields"},

    // Records.
    {"DeletingTheRootDropsRecords",
     R"(shop cat orders.jsonl -o a.tfrecord
        for f in orders.jsonl a.tfrecord; do shop del . --where 'id == 1043' -i $f; shop get id $f | xargs; done
        shop del '[?id == 1042]' orders.jsonl | shop get id)",
     "1042 1044\n1042 1044\n1044\n"},
    {"StepAfterDeletingTheRootKeepsTheRecord",
     "shop edit -e 'del .' -e 'set id 7' --where 'id == 1043' orders.jsonl | "
     "shop get id | xargs",
     "1042 7 1044\n"},
    {"OnlyRecordOfAPipeIsDropped",
     "head -1 orders.jsonl | shop del . --where 'id == 1042'"},
    {"CheckNamesTheCompressionOption",
     "shop cat orders.jsonl --to-compression zlib -o z.jsonl; status shop "
     "check z.jsonl | tail -1",
     "exit 2\n", "--compression zlib"},
    {"DescentWarnsAlsoWhenItMatches",
     R"(printf '\x1a\x03\x0a\x01x\x22\x03\x7a\x01y' | shop del ..name > out)",
     "", "first at items[0].#15"},
    {"Unselected",
     R"(for action in drop keep; do
          shop keep id --where 'id == 1043' --unselected $action orders.jsonl | shop get --framing jsonl 'has(customer)' | xargs; done)",
     "false\ntrue false true\n"},

    // Exit statuses and reports.
    {"VerdictSurvivesAClosedPipe",
     R"(seq 30000 | sed 's/.*/{"id":&}/' > a.jsonl; sed 's/id/voucher/' a.jsonl > bad.jsonl; : > none.jsonl
        shop check bad.jsonl | head -1 > log || echo $?; shop diff a.jsonl none.jsonl | head -1 > log || echo $?
        mkfifo gone; exec 3<> gone 4> gone 3<&-
        shop check order.binpb >&4; shop check order.binpb bad.jsonl >&4 || echo $?
        shop diff order.binpb orders.jsonl >&4 || echo $?)",
     "2\n1\n2\n1\n"},
    {"KeyedDiffOfReversedStreams",
     R"(seq 10000 | sed 's/.*/{"id":&}/' > a.jsonl; tac a.jsonl > b.jsonl; shop diff --key id a.jsonl b.jsonl)"},
    {"CheckContinuesPastABadChecksum",
     R"(printf '{"voucher":"%s"}\n' a X b X | shop cat --to-framing tfrecord | tr X Y > a.tfrecord
        status shop check a.tfrecord | grep -o -e 'record [0-9]' -e '2 errors in 4.*' -e 'exit.*')",
     "record 2\nrecord 4\n2 errors in 4 messages\nexit 2\n"},
    {"CheckFindsAWrongType",
     "status dynmsg check -d shop.proto -t Customer order.binpb | grep -o -e "
     "'looks like shop.Order' -e 'exit.*'",
     "looks like shop.Order\nexit 2\n"},
    {"DryRunListsLossyDrops",
     R"(echo '{"id": 1, "gone": 2}' > a.json; shop set id 7 --lossy -i --dry-run a.json | cut -d';' -f1
        printf '\x08\x01\xf8\x01\x05' > u.pb; shop set id 7 --lossy u.pb -o u.json --dry-run; test ! -e u.json)",
     "~ id: 1 -> 7\n- line 1, column 11: shop.Order has no field \"gone\"\n~ "
     "id: 1 -> 7\n- #31: 5\n"},
    {"DryRunListsDroppedRecordsAndHiddenData",
     R"(shop del . --where 'id == 1043' --dry-run orders.jsonl | cut -c 1-22
        printf '\x1a\x08\x0a\x06SECRET\x1a\x03\x0a\x01x' | shop keep customer.name --dry-run)",
     "- record 2: { id: 1043\n~ .: the stored data changes, but no value "
     "does\n"},
    {"SkippedTargetsNameTheFirst",
     "shop set '..(Order).voucher' v orders.jsonl > out", "",
     "first: orders.jsonl: record 1: voucher: "},
    {"DescentOverUnknownFieldsWarns",
     R"(printf '\x08\x07\xfa\x01\x03\x0a\x01x' > u.pb; shop get 'count(..name)' u.pb)",
     "0\n", "u.pb: \"..\" passed over unknown fields, first at #31"},

    // Logs.
    {"ErrorsHideRedactedValues",
     R"(echo 'syntax = "proto3"; message R { int32 pin = 1 [debug_redact = true]; }' > r.proto
        r() { dynmsg -d r.proto -t R "$@" 2>&1 || true; }
        { r edit -n -e 'set pin 12x34'; r edit -n -e 'set pin 12 x34'; echo 'pin: 12x34' | r cat; echo '{"pin": "12x34"}' | r cat; } > log
        grep -c dynmsg: log; grep -c x34 log || true)",
     "4\n0\n"},

    // Scripts.
    {"CarriageReturnsEndLines",
     R"(printf '# Note.\radd items[1].tags a\rset id 7\r' > fix
        shop edit -f fix -e $'add items[1].tags b\r' order.binpb > out; shop get id out; shop get 'items[1].tags' out)",
     "7\nfragile\na\nb\n"},
    {"BracketsHoldSpacesAndQuotes",
     R"(shop edit -e "del items[?price > 5 && sku != \"it's\"]" order.binpb | shop get items.sku)",
     "tea-green\n"},
};
INSTANTIATE_TABLE(Safety, CommandOutputTest, kSafetyCases);

constexpr char kWriteUnknownAny[] =
    R"(printf '\x1a\x03\x0a\x01x\x4a\x0a\x0a\x03a/B\x12\x03\x0a\x01y' > any.pb)";

constexpr ErrorCase kSafetyErrorCases[] = {
    {"OutputIsTheSchema", "shop cat order.binpb --to text -o ./shop.proto",
     "would replace a schema"},
    {"OutputIsTheHeadersSchema",
     "dynmsg get id order.txtpb -o ../../proto/shop.proto",
     "would replace a schema"},
    {"OutputIsAnImport",
     "dynmsg types -d ../../proto/tensorflow/checkpoint.proto -o "
     "../../proto/tensorflow/tensor.proto",
     "would replace a schema"},
    {"OutputIsTheScript", "shop edit -f fix order.binpb -o fix", "in use",
     "echo 'set id 7' > fix"},
    {"SecondFileCannotBeWritten",
     "(ulimit -f 1; shop set id 7 -i order.binpb big.binpb)", "big.binpb",
     "shop set voucher \"$(seq 2000)\" order.binpb -o big.binpb"},

    {"UnknownExtensionNeedsAFormat", "shop cat order.binpb -o out",
     "pass --to"},
    {"EditOfJsonToUnknownExtension", "shop set id 7 m.json -o m.onnx",
     "pass --to", "shop cat order.binpb -o m.json"},
    {"MessageValueToUnknownExtension", "shop get card order.binpb -o card",
     "pass --to"},
    {"PlainValuesOverTheirInput", "shop get id m.onnx -o m.onnx",
     "would replace this input", "cp order.binpb m.onnx"},
    {"ZlibWithoutExtension", "shop get id b.pb", "--compression zlib",
     "shop cat order.binpb --to-compression zlib -o b.pb"},
    {"ZlibStreamWithoutExtension", "shop get id b.tfrecord",
     "--compression zlib",
     "shop cat orders.jsonl --to-compression zlib -o b.tfrecord"},
    {"PlainFileNamedGzip", "shop get id c.gz", "--compression none",
     "cp order.binpb c.gz"},

    {"SecondValueWithoutSeparator", "shop add 'items[0].tags' a b order.binpb",
     "put -- or -i before the inputs"},
    {"SecondPathWithoutSeparator",
     "shop keep id,status 'items[*].sku' orders.jsonl",
     "with a comma, or put --"},
    {"MissingValueBeforeInPlace",
     "shop set customer.name -i a.binpb order.binpb", "a value is missing",
     "cp order.binpb a.binpb"},

    {"WrongTypeInPlace", "dynmsg set -d shop.proto -t Item quantity 5 -i c.pb",
     "--force", R"(printf '\x0a\x03Ada\x12\x03a@b' > c.pb)"},
    {"NestedWireTypeConflict", "shop set id 7 c.pb -o c.pb",
     "shop.Customer.name", R"(printf '\x1a\x02\x08\x01' > c.pb)"},
    {"InvalidUtf8InALaterRecord",
     "shop set id 7 --where 'id == 1' -i a.delimited", "not valid UTF-8",
     R"(printf '\x02\x08\x01\x05\x1a\x03\x0a\x01\xff' > a.delimited)"},
    {"TruncatedFileRead", "shop get 'items[0].sku' cut.pb", "truncated",
     "head -c -1 order.binpb > cut.pb"},
    {"TruncatedFileWithForce", "shop set 'items[0].sku' x --force -i cut.pb",
     "truncated", "head -c -1 order.binpb > cut.pb"},
    {"TruncatedFileDiff", "shop diff cut.pb cut.pb", "truncated",
     "head -c -1 order.binpb > cut.pb"},
    {"EmptyGzipFile", "shop get id e.tfrecord.gz", "the file is empty",
     ": > e.tfrecord.gz"},

    {"FileOpenForWriting",
     "exec 3>> orders.jsonl; shop set id 7 -i order.binpb orders.jsonl 3>&-",
     "open for writing"},
    {"OutputOpenForWriting",
     "exec 3>> orders.jsonl; shop cat order.binpb -o orders.jsonl 3>&-",
     "open for writing"},

    {"DeletingDescentMeetsUnknownAny", "shop del ..name -i any.pb", "--force",
     kWriteUnknownAny},
    {"RewritingDescentMeetsUnknownAny", "shop sub ..name x z any.pb", "--force",
     kWriteUnknownAny},
    {"FilterMeetsUnknownAny",
     "shop set id 7 --where '..name == \"y\"' -i any.pb", "--force",
     kWriteUnknownAny},
    {"MalformedAnyPayloadInPlace", "shop set id 3 -i a.pb",
     "extra.(shop.GiftNote)",
     R"(printf '\x4a\x16\x0a\x0fx/shop.GiftNote\x12\x03\x0a\x09a' > a.pb)"},
    {"HeadDoesNotSkipValidation",
     "shop cat --head 1 t.delimited -o t.delimited", "truncated",
     "shop cat orders.jsonl -o t.delimited; truncate -s -3 t.delimited"},
    {"DroppingTheOnlyMessageInPlace",
     "shop del . --where 'id == 1042' -i order.binpb", "no message is left"},
    {"RepeatedInPlaceFlag",
     "shop set -i customer.name -i order.txtpb order.binpb",
     "a value is missing"},
    {"DryRunFailsAsTheRealRun",
     "shop set id 1042 --where 'id == 1042' --dry-run orders.jsonl -o one.pb",
     "several messages"},
    {"InputIsNotReplacedByAnotherFormat",
     "shop set --from text id 1 c.pb -o c.pb", "pass --to text",
     "cp order.txtpb c.pb"},
    {"EmptyInputOpenForWriting",
     "exec 3>> e.tfrecord; shop cat e.tfrecord -o e.tfrecord 3>&-",
     "open for writing", ": > e.tfrecord"},
    {"NulErrorHidesARedactedKey",
     R"(printf '\x0a\x06\x0a\x01k\x12\x01\0' | dynmsg get -d r.proto -t R -0 m)",
     "m[REDACTED]",
     R"(echo 'syntax = "proto3"; message R { map<string, string> m = 1 [debug_redact = true]; }' > r.proto)"},
    {"KeepWithFilter", "shop keep id --where 'id > 1043' orders.jsonl",
     "--unselected"},
    {"UnselectedWithoutFilter", "shop keep id --unselected drop orders.jsonl",
     "without a record filter"},
    {"NoRecordLeftForOneMessage", "shop del . orders.jsonl -o one.pb",
     "no message is left"},
    {"NulInANulTerminatedValue",
     R"(printf '\x3a\x03a\0b' | shop get -0 voucher)", "NUL"},
    {"UnquotedRegexClass",
     R"(shop edit -e 'sub items[*].sku \d+ x' order.binpb)",
     "column 18: this word has an ambiguous backslash"},
    {"UnquotedRegexEscape",
     R"(shop edit -e 'sub items[*].sku a\.b x' order.binpb)",
     "ambiguous backslash"},
};
INSTANTIATE_TABLE(Safety, CommandErrorTest, kSafetyErrorCases);

}  // namespace
}  // namespace dynmsg::test
