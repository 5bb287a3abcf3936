//! The parsers against recorded verdicts, known values, and arbitrary text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::exercise::exercise;
use super::quantity::Quantity;
use super::spelling::Slip;
use super::*;

fn accepts(grammar: &str, text: &str) -> bool {
    match grammar {
        "node-labels" => kubelet::labels(text).iter().all(|(key, value)| kubelet::label_error(key, value).is_none()),
        "register-with-taints" => {
            let mut reader = kubelet::TaintReader::default();
            kubelet::taints(text).filter_map(|item| reader.read(item)).all(|taint| taint.is_ok())
        }
        "duration" => duration::parse(text).is_some(),
        "quantity" => quantity::approximate(text).is_some(),
        _ => panic!("no parser for {grammar}"),
    }
}

/// The file holds what kubelet and kubectl 1.34.3 accepted and refused.
#[test]
fn every_recorded_verdict_holds() {
    let verdicts = corpus::read_yaml("e2e-tests/verdicts.json");
    for grammar in ["node-labels", "register-with-taints", "duration", "quantity"] {
        for (text, verdict) in verdicts[grammar].as_object().unwrap() {
            assert_eq!(accepts(grammar, text), verdict.as_bool().unwrap(), "{grammar}: {text:?}");
        }
    }
}

#[test]
fn durations_have_gos_values_and_bounds() {
    for (text, nanoseconds) in [
        ("1h2m3.25s", Some(3_723_250_000_000)),
        ("-1.5ms1\u{b5}s1ns", Some(-1_501_001)),
        ("-0", Some(0)),
        ("1.s", Some(1_000_000_000)),
        ("0.99999999999999999999999ns", Some(1)),
        ("9223372036854775807ns", Some(i64::MAX)),
        ("9223372036854775808ns", None),
        ("-9223372036854775808ns", Some(i64::MIN)),
        ("-9223372036854775808ns1ns", None),
        ("00", None),
        (".s", None),
        ("1h-1m", None),
    ] {
        assert_eq!(duration::parse(text), nanoseconds, "{text}");
    }
}

#[test]
fn quantities_are_exact_and_round_up() {
    let parsed = ["0.1", "1100m", "0.3", "1e-4", "1.0004", "1.5Gi", "2.007", "-1e-400"].map(Quantity::parse);
    let expected = [100, 1100, 300, 1, 1001, 1_610_612_736_000, 2007, -1];
    assert_eq!(parsed, expected.map(|count| Some(Quantity::thousandths(count))));
    assert_eq!((Quantity::parse("Ti"), Quantity::parse_as_go("Ti")), (None, Some(Quantity::ZERO)));
}

#[test]
fn a_quantity_is_written_as_people_write_it_for_its_resource() {
    let cpu = [("cpu", "1500m"), ("cpu", "1024")];
    let memory = ["1536Mi", "4096G", "16393217Ki", "0"].map(|text| ("memory", text));
    for (resource, text) in cpu.into_iter().chain(memory) {
        assert_eq!(Quantity::parse(text).unwrap().text_for(resource), text);
    }
}

#[test]
fn quantities_have_their_values() {
    for (text, value) in [
        ("1.5Ki", Some(1536.0)),
        ("2Gi", Some(2_147_483_648.0)),
        ("-2k", Some(-2000.0)),
        ("500m", Some(0.5)),
        ("1E", Some(1e18)),
        ("12e+2", Some(1200.0)),
        ("-1e-400", Some(-1e-9)),
        ("-0e400", Some(0.0)),
        ("Ti", Some(0.0)),
        ("e-9", Some(0.0)),
        ("e-10", None),
        ("Pi", None),
        ("1e", None),
        ("", None),
    ] {
        assert_eq!(quantity::approximate(text), value, "{text}");
    }
}

#[test]
fn keys_have_their_lengths_and_ends() {
    let key = |domain: usize, name: usize| format!("{}/{}", "a".repeat(domain), "B".repeat(name));
    assert_eq!(key(253, 63).len(), label::MAX_KEY);
    assert!(label::is_key(&key(253, 63)) && label::is_key("a-1.b/C_d.e-f"));
    for bad in [&key(254, 1), &key(1, 64), &key(0, 1), &key(1, 0), "a-", "-a", "a..b/c", "a_b/c", "a-.b/c"] {
        assert!(!label::is_key(bad), "{bad}");
    }
}

#[test]
fn kubelet_takes_the_last_of_a_repeated_label_and_ignores_a_taint_removal() {
    assert!(accepts("node-labels", "a=b c,a=d") && !accepts("node-labels", "a=d,a=b c"));
    assert!(accepts("register-with-taints", "a-,b=c:NoSchedule-") && !accepts("register-with-taints", "a=b-"));
}

#[test]
fn systemd_strips_balanced_quotes_and_splits_at_other_whitespace() {
    let cases: [(&str, &str, &[&str]); 7] = [
        (r#"a="",b='c "d"'"#, r#"a=,b=c "d""#, &[]),
        (r#"a="b"#, r#"a="b"#, &[]),
        ("a=b,  c=d\te=f\n", "a=b,c=d,e=f", &["c=d", "e=f"]),
        (" a=b", "a=b", &["a=b"]),
        ("a=b c --v 2", "a=b,c", &["c"]),
        ("a={{ x 'y' }} ,b", "a={{ x 'y' }},b", &[",b"]),
        ("", "", &[]),
    ];
    for (text, value, strays) in cases {
        let words = command_line::words(&format!("--a={text}")).into_iter().enumerate();
        let argument = &command_line::arguments(words, |name| name == "a")[0];
        assert_eq!(argument.value, value, "{text:?}");
        assert_eq!(argument.strays, strays, "{text:?}");
    }
}

#[test]
fn only_a_closed_placeholder_is_a_template() {
    assert_eq!(
        template::split("a{{,}},${,},{%,%},{{,b", ',').collect::<Vec<_>>(),
        ["a{{,}}", "${,}", "{%,%}", "{{", "b"]
    );
    assert!(template::is_templated("{{ ${a}") && !template::is_templated("{{ ${a") && !template::is_templated("{a}"));
}

#[test]
fn a_templated_key_is_refused_only_if_no_value_could_make_it_pass() {
    for key in ["node-role.kubernetes.io/${A}", "k8s.io/a-{{ b }}", "${A}.k8s.io/a", "a${B}.node-role.kubernetes.io/c"]
    {
        assert_eq!(kubelet::label_error(key, ""), Some(kubelet::LabelError::Reserved), "{key}");
    }
    let open =
        ["kubernetes.io/${A}", "a.node.kubernetes.io/${A}", "${A}.kubernetes.io/a", "${A}.beta.kubernetes.io/zone"];
    for key in open.into_iter().chain(["${A}k8s.io/a", "example.com/${A}", "${A}", "k8s.io{{ '/' }}"]) {
        assert_eq!(kubelet::label_error(key, ""), None, "{key}");
    }
}

#[test]
fn what_a_shell_expands_is_unknown() {
    let text = "a=$B_1,c=$(d $(e) f)g,h=`i j`,k=${L},$,m=$(n";
    assert_eq!(template::with_shell_placeholders(text), "a=${_},c=${_}g,h=${_},k=${L},$,m=${_}");
}

#[test]
fn slips_are_ranked() {
    const LONG: &str = "node-role.kubernetes.io";
    for (written, right, slip) in [
        ("Gpu_count", "gpu-count", Some(Slip::Formatting)),
        ("gpu", "gpu-count", Some(Slip::DroppedWords)),
        ("node.io", LONG, None),
        ("role-node.io", LONG, None),
        ("mmeory", "memory", Some(Slip::OneTypo)),
        ("nemory", "memory", Some(Slip::OneTypo)),
        ("mmory", "memory", Some(Slip::OneTypo)),
        ("memmory", "memory", Some(Slip::OneTypo)),
        ("mamary", "memory", None),
        ("tpu", "cpu", None),
        ("ndoe-role.kuberentes.io", LONG, Some(Slip::TwoTypos)),
        ("ndoe-rloe.kuberentes.io", LONG, None),
    ] {
        assert_eq!(spelling::slip(written, right, 1), slip, "{written}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_parser_panics_or_overflows(text in r#"([-+.,:=/ '"{}$%]|[0-9]{1,22}|[numskhEeKGi]{1,2}|\PC){0,12}"#) {
        exercise(&text);
    }

    #[test]
    fn the_terms_of_a_duration_add_up(hours in 0..2_000_000_i64, milliseconds in 0..1_000_000_i64) {
        let expected = hours * 3_600_000_000_000 + milliseconds * 1_000_000;
        prop_assert_eq!(duration::parse(&format!("{hours}h{milliseconds}ms")), Some(expected));
    }
}
