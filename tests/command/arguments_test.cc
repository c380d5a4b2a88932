// How the command line is read, and its help and completion.

#include "tests/command/cases.h"

namespace dynmsg::test {
namespace {

constexpr OutputCase kArgumentsCases[] = {
    {"Version", "dynmsg --version", "dynmsg 0.1.0\n"},
    {"OptionsAnywhere", "dynmsg --type=Order get id order.binpb -dshop.proto",
     "1042\n"},
    {"JoinedShortFlags",
     "shop edit -ie 'set id 7' order.binpb; shop get id order.binpb", "7\n"},
    {"SchemaFromEnvironment",
     "DYNMSG_SCHEMA=../../proto/tensorflow:shop.proto dynmsg get -t Order id "
     "order.binpb",
     "1042\n"},
    {"SchemaFromHeader", "dynmsg get id order.txtpb", "1042\n"},
    {"HeaderOnStandardInput", "dynmsg get -I ../.. id < order.txtpb", "1042\n"},
    {"ValuesArriveUntouched",
     R"(for v in '' '[a, b]' '[[aa]]' '{}' '%%' ++ ' x ' -5 -0 -inf a=b; do
          shop set voucher "$v" order.binpb | shop get voucher; done)",
     "\n[a, b]\n[[aa]]\n{}\n%%\n++\n x \n-5\n-0\n-inf\na=b\n"},
    {"NegativeNumbers", R"(for v in -1.5 -.5 -1e3 -inf; do
          shop set 'items[0].price' $v order.binpb | shop get 'items[0].price'; done)",
     "-1.5\n-0.5\n-1000\n-inf\n"},
    {"Separator", "shop set voucher -- --x=-i order.binpb | shop get voucher",
     "--x=-i\n"},
    {"ValuesThenFiles",
     "shop add 'items[1].tags' a b -- order.binpb | shop get 'items[1].tags'",
     "fragile\na\nb\n"},
    {"ValuesOnly",
     "cat order.binpb | shop add 'items[1].tags' a b -- | shop get "
     "'items[1].tags'",
     "fragile\na\nb\n"},
    {"ValueThatNamesAFile",
     "shop add 'items[1].tags' a checkpoint -- order.binpb | shop get "
     "'items[1].tags[-1]'",
     "checkpoint\n"},
    {"InPlaceMarksTheFiles",
     R"(: > empty.log; shop add 'items[1].tags' a empty.log -i order.binpb order.txtpb; test ! -s empty.log
        shop add -i 'items[1].tags' b c -- order.txtpb; shop get 'items[1].tags' order.txtpb | xargs)",
     "fragile a empty.log b c\n"},
    {"MessagesAreNoFiles",
     R"(shop add -i items 'sku: "a"' 'sku: "b"' -- order.binpb order.txtpb; shop get 'count(items)' order.binpb order.txtpb)",
     "5\n5\n"},
    {"PathThatNamesAFile",
     R"(: > status; cp order.txtpb b.txtpb; dynmsg keep -i id status -- b.txtpb order.txtpb; dynmsg get . b.txtpb)",
     "id: 1042 status: PAID\n"},
    {"SeveralStreamsToOneOutput",
     "shop add 'items[0].tags' a orders.jsonl orders.jsonl | wc -l", "6\n"},
    {"SecondSeparator",
     "shop add -i 'items[1].tags' -- -x checkpoint -- order.binpb; shop get "
     "'items[1].tags' order.binpb",
     "fragile\n-x\ncheckpoint\n"},
    {"UnderBazelRun", R"(here=$PWD; mkdir -p dynmsg.runfiles/dynmsg
        BUILD_WORKING_DIRECTORY=/ shop get id order.binpb
        cd dynmsg.runfiles/dynmsg
        BUILD_WORKING_DIRECTORY=$here shop get id order.binpb)",
     "1042\n1042\n"},
    {"HelpExamplesRun",
     R"sh(verbs=$(dynmsg __complete zsh 'dynmsg ' '' '' | tail -n +2)
        for verb in '' $verbs; do
          dynmsg $verb --help | grep '^  dynmsg ' > lines
          (while read -r line; do eval "$line" || test $? = 1; done) < lines > log
        done; echo $verbs | wc -w)sh",
     "19\n"},
    {"ManualHasEveryFlag", R"sh(dynmsg manual | tr -d '\\' > page
        for flag in $(dynmsg __complete zsh 'dynmsg -' '' '' | tail -n +2); do
          grep -c -E -e "^\.B .*$flag( |$)" page; done | uniq)sh",
     "1\n"},
    {"BashCompletion", R"sh(source <(dynmsg completion bash)
        tab() { COMP_LINE="$1$3" COMP_POINT=${#1} _dynmsg dynmsg "$2"; echo "${COMPREPLY[@]}"; }
        set +e
        tab 'dynmsg de' de
        tab 'dynmsg get --pa' --pa
        tab 'dynmsg cat --to j' j
        tab 'dynmsg get -d shop.proto --type=shop.C' shop.C
        tab 'dynmsg get -d shop.proto -t Ord' Ord
        tab 'dynmsg get -d shop.proto -t Order customer.e' customer.e
        tab "dynmsg get 'items[0].qu" 'items[0].qu' "' -t Order -d shop.proto"
        tab 'dynmsg set vou' vou ' x order.txtpb'
        tab 'dynmsg set -d $PWD/shop.proto -t Order status SH' SH)sh",
     "del describe\n--paths\njson\nshop.Card "
     "shop.Customer\nOrder\ncustomer.email\nitems[0]."
     "quantity\nvoucher\nSHIPPED\n"},
    {"CompletionOffersOnlyPlainNames",
     R"sh(echo 'file { name: "a" message_type { name: "X$(touch ran)" } message_type { name: "Xy" } }' |
          dynmsg cat -t FileDescriptorSet -o odd.binpb
        dynmsg __complete bash 'dynmsg get -d odd.binpb -t X' '' X | grep -c ran || true)sh",
     "0\n"},
};
INSTANTIATE_TABLE(Arguments, CommandOutputTest, kArgumentsCases);

constexpr ErrorCase kArgumentsErrorCases[] = {
    {"NoVerb", "dynmsg", "Usage: dynmsg VERB"},
    {"MisspelledVerb", "dynmsg descibe", "did you mean \"describe\""},
    {"OtherToolsVerb", "dynmsg rm", "did you mean \"del\""},
    {"MisspelledFlag", "dynmsg get --shema x", "did you mean \"--schema\""},
    {"FlagOfAnotherVerb", "shop get -i id order.binpb",
     "get does not take --in-place"},
    {"FlagWithoutValue", "dynmsg get id -t", "-t needs a value"},
    {"FlagWithEmptyValue", "shop get --where= id order.binpb",
     "--where needs a value"},
    {"SwitchWithValue", "shop get --force=no id order.binpb", "takes no value"},
    {"FlagTwice", "shop get -t Item id order.binpb", "--type is given twice"},
    {"BadChoice", "shop cat --to jsno order.binpb", "did you mean \"json\""},
    {"BadNumber", "shop cat --head x order.binpb", "--head: \"x\""},
    {"Conflict", "shop del id -i -o x order.binpb", "cannot be used with"},
    {"MissingOperand", "shop set id", "set needs PATH VALUE"},
    {"OneFileToDiff", "shop diff order.binpb", "needs two files"},
    {"InPlaceWithoutFile", "shop del id -i < order.binpb", "needs a file"},
    {"MisspelledFileIsNoValue", "shop add 'items[0].tags' a ordr", "ordr"},
    {"EnumAsType", "dynmsg cat -d shop.proto -t Status order.binpb", "an enum"},
    {"AmbiguousType",
     "dynmsg cat -d shop.proto -d b.proto -t Order order.binpb",
     "it looks like shop.Order",
     R"(echo 'syntax = "proto3"; package b; message Order { string a = 1; }' > b.proto)"},
    {"NoSchema", "dynmsg get id order.binpb", "-d and -t"},
    {"NoType", "dynmsg get -d shop.proto id order.binpb", "shop.Order"},
    {"NotASchema", "dynmsg get -d order.binpb -t Order id order.binpb",
     "order.binpb"},
    {"HeaderNamesMissingFile", "dynmsg get id x.txtpb", "\"gone.proto\"",
     R"(printf '# proto-file: gone.proto\n# proto-message: A\n' > x.txtpb)"},
    {"EscapesInMessages", R"(shop get id $'\e[2J.binpb')", "\\033[2J.binpb"},
};
INSTANTIATE_TABLE(Arguments, CommandErrorTest, kArgumentsErrorCases);

}  // namespace
}  // namespace dynmsg::test
