//! The deployment guide's own examples, so that what it shows is what is tested.

/// The first block of code in a language after a heading.
pub(crate) fn example(heading: &str, language: &str) -> String {
    let guide = corpus::read_text("docs/deployment.md");
    let found = guide.split_once(&format!("# {heading}\n")).and_then(|(_, rest)| {
        let section = rest.split("\n## ").next()?;
        Some(section.split_once(&format!("```{language}\n"))?.1.split_once("```")?.0.to_owned())
    });
    found.unwrap_or_else(|| panic!("the guide has no {language} under {heading:?}"))
}
