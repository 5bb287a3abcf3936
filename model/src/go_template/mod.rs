//! Go's `text/template`, for the patches of a ClusterClass.
//!
//! It runs Go's built-in functions and the Sprig functions that `functions.rs` has. Anything else is an error,
//! which the plan and the rules report as unknown.

mod allowance;
mod branches;
mod data;
mod function_names;
mod functions;
mod not_understood;
mod outline;
mod parse;
mod run;
mod uses;

pub use allowance::Allowance;
pub use data::TemplateData;
pub use not_understood::NotUnderstood;
pub use outline::outline;
pub use uses::{FieldChain, fields_used};

/// A parsed template. One that does not parse fails when it is rendered.
pub struct GoTemplate(Result<Vec<parse::TemplateNode>, NotUnderstood>);

impl GoTemplate {
    pub fn parse(text: &str) -> Self {
        Self(parse::template(text))
    }

    pub fn render(&self, data: &TemplateData, allowance: &Allowance) -> Result<String, NotUnderstood> {
        run::render(self.0.as_ref().map_err(Clone::clone)?, &data.0, allowance)
    }

    /// Whether a value may decide what it prints, and is not only copied.
    pub fn may_branch(&self) -> bool {
        self.0.as_ref().is_ok_and(|nodes| branches::may_branch(nodes))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn render(text: &str) -> Result<String, NotUnderstood> {
        let data =
            json!({ "a": "x", "n": 3, "none": "", "list": ["p", "q"], "map": { "k": 1, "b": true }, "big": 1e6 });
        GoTemplate::parse(text).render(&TemplateData::new(data), &Allowance::of_bytes(64 << 20))
    }

    #[test]
    fn renders_as_go_does() {
        let cases = [
            ("a {{- .a }} {{ .map.k -}} \n b", "ax 1b"),
            ("{{ .missing }} {{ .missing.deeper }}", "<no value> <no value>"),
            ("{{ if .none }}1{{ else if eq .a \"y\" \"x\" }}2{{ else }}3{{ end }}", "2"),
            ("{{ range $i, $v := .list }}{{ $i }}={{ $v }}{{ $.a }},{{ end }}", "0=px,1=qx,"),
            ("{{ range $k, $_ := .map }}{{ $k }}{{ end }}{{ range .missing }}1{{ else }}2{{ end }}", "bk2"),
            ("{{ with .map }}{{ .k }}{{ end }}{{ with $v := .none }}1{{ else }}2{{ end }}", "12"),
            ("{{ $v := 1 }}{{ if .a }}{{ $v = 2 }}{{ $w := 3 }}{{ end }}{{ $v }}", "2"),
            ("{{ .none | default `d}}` | upper | quote }}{{/* }} */}}", "\"D}}\""),
            ("{{ and .a .n }} {{ or .none (not .a) }} {{ (index .map \"k\") }} {{ len .list }}", "3 false 1 2"),
            (
                "{{ printf \"%s-%v%%\" .a .n }} {{ join \",\" .list }} {{ toJson .map }}",
                "x-3% p,q {\"b\":true,\"k\":1}",
            ),
            ("{{ \"v1.2\" | trimPrefix \"v\" | replace \".\" \"-\" }}{{ \"a\\nb\" | nindent 1 }}", "1-2\n a\n b"),
            ("{{ or .a (fail \"never reached\") }}", "x"),
            (
                "{{ lt .n 3.0 }} {{ le .n 3.0 }} {{ gt .n 2.5 }} {{ ge .a \"y\" }} {{ lt (len .list) 4 }}",
                "false true true false true",
            ),
            ("{{ coalesce .none nil .a }} {{ ternary 1 2 true }}{{ ternary 1 2 false }}", "x 12"),
            ("{{ has \"q\" .list }} {{ has \"z\" .list }} {{ splitList \".\" \"a.b\" | len }}", "true false 2"),
            ("{{ eq .missing 3 }} {{ eq .a \"x\" 3 }} {{ has 3 (list .n) }} {{ eq .n 3.0 }}", "false true false true"),
            ("{{ printf \"%q\" .a }}{{ indent 2 .a }} {{-3}}", "\"x\"  x -3"),
            ("{{ $v := 1 }}{{ $w := 2 }}{{ $v = 3 }}{{ if .a }}{{ $w := 4 }}{{ end }}{{ $v }}{{ $w }}", "32"),
        ];
        for (template, expected) in cases {
            assert_eq!(render(template), Ok(expected.to_owned()), "{template}");
        }
    }

    #[test]
    fn stops_after_too_many_steps_or_too_much_text() {
        let looped =
            |depth, body| render(&format!("{}{body}{}", "{{ range $.list }}".repeat(depth), "{{ end }}".repeat(depth)));
        let page = "x".repeat(4096);
        assert_eq!(looped(8, &*page).map(|text| text.len()), Ok(1 << 20));
        let doubled = format!("{{{{ $a := list 0 }}}}{}", "{{ $a = list $a $a }}".repeat(18));
        let copied = render(&format!("{doubled}{{{{ list {} }}}}", "$a ".repeat(100)));
        for outcome in [looped(17, ""), looped(10, &page), copied] {
            assert_eq!(outcome, Err(NotUnderstood::TooMuchWork));
        }
    }

    #[test]
    fn values_of_two_types_cannot_be_compared() {
        for action in ["gt .n 100", "eq .n 3", "ne .map.k 1", "eq .a true", "eq .list \"p\"", "lt (len .list) .n"] {
            assert_eq!(render(&format!("{{{{ {action} }}}}")), Err(NotUnderstood::Incomparable), "{action}");
        }
    }

    #[test]
    fn looking_into_a_list_does_not_copy_it() {
        let data = TemplateData::new(json!({ "l": vec!["a"; 10_000] }));
        let template =
            GoTemplate::parse("{{ range $i, $_ := .l }}{{ if len $.l }}{{ index $.l $i }}{{ end }}{{ end }}");
        assert_eq!(template.render(&data, &Allowance::of_bytes(8 << 20)), Ok("a".repeat(10_000)));
    }

    #[test]
    fn tells_a_choice_from_a_copy() {
        for (template, may_branch) in [
            ("motif {{ .a | upper | quote }} {{ index .list 0 }}", false),
            ("{{ range .list }}{{ . }}{{ end }}", false),
            ("{{if(.a)}}1{{end}}", true),
            ("{{ with .a }}1{{ end }}", true),
            ("{{ range .list }}{{ . | default 1 }}{{ end }}", true),
            ("{{ $v := quote (ternary 1 2 .a) }}", true),
            ("{{ index .map .a }}", true),
            ("{{ .a | index .map }}", true),
        ] {
            assert_eq!(GoTemplate::parse(template).may_branch(), may_branch, "{template}");
        }
    }

    #[test]
    fn guesses_nothing() {
        let deep = format!("{{{{ {}1{} }}}}", "(".repeat(500), ")".repeat(500));
        let wide = "{{ indent 99999999999 .a }}";
        let others =
            ["{{ sha256sum .a }}", "{{ .big }}", "{{ .list }}", "{{ if .a }}", "{{ end }}", "{{ .a", "{{ $x }}"];
        for template in others.into_iter().chain([&*deep, wide, "{{ define \"a\" }}{{ end }}", "{{ .a.b }}"]) {
            assert!(render(template).is_err(), "{template}");
        }
        for action in ["", "printf \"%q\" .n", "printf \"a\" .a", "splitList \"\" .a", ".a | .n", "(.a | len"] {
            assert!(render(&format!("{{{{ {action} }}}}")).is_err(), "{action}");
        }
    }
}
