//! Comments, wrapped for reading, between `/*` and `*/` or line by line.

/// The width of the text of a comment.
const WIDTH: usize = 96;

/// `text` with nothing that could end a comment, open one, or join lines.
fn harmless(text: &str) -> String {
    text.replace("*/", "* /").replace("/*", "/ *").replace("??", "? ?").replace(['\\', '\n', '\r'], " ")
}

/// A comment of one line.
pub fn inline(text: &str) -> String {
    format!("/* {} */", harmless(text))
}

/// A comment that runs to the end of its line, without the line end.
pub fn line(text: &str) -> String {
    format!("// {}", harmless(text)).trim_end().to_owned()
}

/// The empty line before a comment that follows `code`, unless the comment opens a function or a loop.
pub fn gap_after(code: &str) -> &'static str {
    if code.is_empty() || code.ends_with("{\n") { "" } else { "\n" }
}

/// A comment of several paragraphs.
#[derive(Default)]
pub struct Block {
    lines: Vec<String>,
}

impl Block {
    /// Adds `text` after `heading`, with later lines indented to match.
    pub fn entry(&mut self, heading: &str, text: &str) -> &mut Self {
        let indent = " ".repeat(heading.len());
        let options = textwrap::Options::new(WIDTH)
            .initial_indent(heading)
            .subsequent_indent(&indent)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        self.lines.extend(textwrap::wrap(&harmless(text), options).into_iter().map(String::from));
        self
    }

    /// Adds `text` with no heading.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.entry("", text)
    }

    /// Adds `text` as one line, however long, so that it can be copied.
    pub fn verbatim(&mut self, text: &str) -> &mut Self {
        self.lines.push(harmless(text));
        self
    }

    /// Adds an empty line.
    pub fn gap(&mut self) -> &mut Self {
        self.lines.push(String::new());
        self
    }

    /// The comment with `sign`, such as `//` or `    ///`, before each line, and with a line end.
    pub fn lines(&self, sign: &str) -> String {
        self.lines.iter().map(|line| format!("{sign} {line}").trim_end().to_owned() + "\n").collect()
    }

    /// The comment, with a line end.
    pub fn finish(&self) -> String {
        let line =
            |(index, line)| format!("{} {line}", if index == 0 { "/*" } else { " *" }).trim_end().to_owned();
        self.lines.iter().enumerate().map(line).collect::<Vec<_>>().join("\n") + "\n */\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_escape_from_a_comment() {
        assert_eq!(line("a\nb\rc "), "// a b c");
        assert_eq!(Block::default().text("a\nb").gap().lines("///"), "/// a b\n///\n");
        assert_eq!(inline("a */ b /* c */*"), "/* a * / b / * c * / * */");
        assert_eq!(
            Block::default().text("a */").gap().entry("B: ", "c\\").finish(),
            "/* a * /\n *\n * B: c\n */\n"
        );
    }
}
