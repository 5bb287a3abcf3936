//! The guides' own examples, so that what they show is what is tested.

/// The first block of code in a language after a heading of the deployment guide.
pub fn example(heading: &str, language: &str) -> String {
    example_in("docs/deployment.md", heading, language)
}

pub fn example_in(page: &str, heading: &str, language: &str) -> String {
    let text = corpus::read_text(page);
    let found = text.split_once(&format!("# {heading}\n")).and_then(|(_, rest)| {
        let section = rest.split("\n## ").next()?;
        Some(section.split_once(&format!("```{language}\n"))?.1.split_once("```")?.0.to_owned())
    });
    found.unwrap_or_else(|| panic!("{page} has no {language} under {heading:?}"))
}
