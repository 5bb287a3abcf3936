//! What kubectl makes of a YAML scalar. Its parser, go-yaml v2, follows YAML 1.1 with Go's own number syntax.

use serde_json::Value;

/// The value of a scalar that has no quotes and no tag.
pub(super) fn plain(text: &str) -> Result<Value, String> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => true.into(),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => false.into(),
        _ if is_not_finite(text) => return Err(format!("{text} is a number that JSON cannot hold; put it in quotes")),
        _ => number(text).unwrap_or_else(|| text.into()),
    })
}

/// The value of a scalar with one of YAML's own tags, such as `!!int`.
pub(super) fn tagged(tag: &str, text: &str) -> Result<Value, String> {
    let fits: fn(&Value) -> bool = match tag {
        "null" => Value::is_null,
        "bool" => Value::is_boolean,
        "int" => |value| value.is_i64() || value.is_u64(),
        "float" => Value::is_number,
        "binary" => return Ok(from_base64(text).map_or_else(|| text.into(), Value::from)),
        _ => return Ok(text.into()),
    };
    Some(plain(text)?).filter(fits).ok_or_else(|| format!("this value does not fit its tag, !!{tag}"))
}

/// `None` unless it decodes to UTF-8. It may be broken into lines, as YAML's `!!binary` and a Secret's data may.
pub(crate) fn from_base64(encoded: &str) -> Option<String> {
    serde_saphyr::from_str(&format!("!!binary {}", Value::from(encoded))).ok()
}

fn is_not_finite(text: &str) -> bool {
    matches!(text, ".nan" | ".NaN" | ".NAN")
        || matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF")
}

fn number(text: &str) -> Option<Value> {
    let digits = || text.replace('_', "");
    match text.bytes().next()? {
        b'0'..=b'9' | b'+' | b'-' => integer(&digits()).or_else(|| float(&digits())),
        b'.' if underscores_lie_between_digits(text) => float(&digits()),
        _ => None,
    }
}

fn underscores_lie_between_digits(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices('_').all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
}

/// As Go's `strconv.ParseInt` with base 0, and then `ParseUint`.
fn integer(text: &str) -> Option<Value> {
    if let Some(binary) = text.strip_prefix("0b") {
        // go-yaml takes a sign here too.
        return i64::from_str_radix(binary, 2)
            .map(Value::from)
            .or(u64::from_str_radix(binary, 2).map(Value::from))
            .ok();
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let size = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    match text.as_bytes()[0] {
        b'-' => 0_i64.checked_sub_unsigned(size).map(Value::from),
        b'+' => i64::try_from(size).ok().map(Value::from),
        _ => Some(size.into()),
    }
}

/// A whole float is written to JSON as an integer, so `replicas: 3.0` is sound.
fn float(text: &str) -> Option<Value> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    let is_whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
    Some(if is_whole { (number as i64).into() } else { number.into() })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn plain_scalars_have_the_values_that_kubectl_gives_them() {
        let texts = "08 010 0x1F 0o17 -0b11 1_000 +3 3.0 1e3 .5 1. Y off ~ 1:30 2001-01-01 1e999 -inf 0x _1 ._5 yEs";
        let values = json!([
            8,
            8,
            31,
            15,
            -3,
            1000,
            3,
            3,
            1000,
            0.5,
            1,
            true,
            false,
            null,
            "1:30",
            "2001-01-01",
            "1e999",
            "-inf",
            "0x",
            "_1",
            "._5",
            "yEs"
        ]);
        assert_eq!(texts.split(' ').map(plain).collect::<Result<Value, _>>(), Ok(values));
        assert!(plain("-.inf").is_err());
    }

    #[test]
    fn a_tag_decides_the_type() {
        assert_eq!([tagged("str", "3"), tagged("int", "3")], [Ok(json!("3")), Ok(json!(3))]);
        assert!(tagged("int", "three").is_err());
    }
}
