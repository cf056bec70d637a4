//! The manual page and the shells' completions, both made from the definition of the command line.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use serde_json::json;

use crate::arguments::{Arguments, EXAMPLES};
use crate::commands::Report;

/// The sections that the command line does not define.
const LAST_SECTIONS: &str = include_str!("manual.roff");

pub fn completions(shell: Shell) -> Report {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "limbsmith", &mut script);
    verbatim(&String::from_utf8_lossy(&script))
}

pub fn page() -> Report {
    let mut roff = Vec::new();
    render(&mut roff).expect("writing to memory does not fail");
    verbatim(&String::from_utf8_lossy(&roff))
}

/// One page for all commands, each of which has a section.
fn render(roff: &mut Vec<u8>) -> io::Result<()> {
    let mut command = Arguments::command().disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone()).title("LIMBSMITH").manual("User Commands");
    page.render_title(roff)?;
    page.render_name_section(roff)?;
    page.render_synopsis_section(roff)?;
    page.render_options_section(roff)?;
    for subcommand in command.get_subcommands() {
        let (page, mut parts) = (Man::new(subcommand.clone()), Vec::new());
        page.render_synopsis_section(&mut parts)?;
        page.render_description_section(&mut parts)?;
        page.render_options_section(&mut parts)?;
        writeln!(roff, ".SH \"LIMBSMITH {}\"", subcommand.get_name().to_uppercase())?;
        for line in String::from_utf8_lossy(&parts).lines() {
            writeln!(roff, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    let examples: Vec<&str> = EXAMPLES.lines().skip(1).map(str::trim).collect();
    let examples = examples.join("\n").replace('-', r"\-").replace('\'', r"\(aq").replace('^', r"\(ha");
    write!(roff, ".SH EXAMPLES\n.nf\n{examples}\n.fi\n{LAST_SECTIONS}")
}

fn verbatim(text: &str) -> Report {
    Report { lines: vec![text.trim_end().to_owned()], json: json!({ "text": text }), refutation: None }
}
