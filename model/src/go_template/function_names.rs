//! The functions that Go and Sprig have. Any other word in a template is its author's text, and may be a secret.

const NAMES: &str = "\
    and call eq ge gt html index js le len lt ne not or print printf println slice urlquery \
    block break continue define template \
    abbrev abbrevboth camelcase cat contains hasPrefix hasSuffix indent initials kebabcase lower nindent nospace \
    plural quote repeat replace shuffle snakecase squote substr swapcase title trim trimAll trimPrefix trimSuffix \
    trunc untitle upper wrap wrapWith join sortAlpha split splitList splitn toString toStrings \
    regexFind regexFindAll regexMatch regexQuoteMeta regexReplaceAll regexReplaceAllLiteral regexSplit \
    add add1 add1f addf atoi ceil div divf float64 floor int int64 max maxf min minf mod mul mulf round seq sub subf \
    toDecimal until untilStep \
    all any coalesce compact default empty fail ternary \
    fromJson toJson toPrettyJson toRawJson b32dec b32enc b64dec b64enc \
    append chunk concat first has initial last list prepend push rest reverse tuple uniq without \
    deepCopy dict dig get hasKey keys merge mergeOverwrite omit pick pluck set unset values \
    deepEqual kindIs kindOf typeIs typeIsLike typeOf \
    base clean dir ext isAbs urlJoin urlParse semver semverCompare \
    ago duration durationRound toDate unixEpoch \
    adler32sum bcrypt decryptAES derivePassword encryptAES htpasswd sha1sum sha256sum sha512sum";

pub(super) fn known_function(word: &str) -> Option<&'static str> {
    NAMES.split(' ').find(|name| *name == word)
}
