//! Shell completions and the man page, both made from the definition of the command line.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::arguments::{Arguments, EXAMPLES, EXIT_CODES, PURPOSE, USAGES};

pub(crate) fn completions(shell: Shell) -> io::Result<String> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tacheck", &mut script);
    String::from_utf8(script).map_err(io::Error::other)
}

/// One page for the command and all its subcommands.
pub(crate) fn man_page() -> io::Result<String> {
    let mut command = Arguments::command().about(PURPOSE).term_width(88);
    command.build();
    let (man, mut page) = (Man::new(command.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    verbatim(&mut page, "SYNOPSIS", &USAGES.join("\n"))?;
    verbatim(&mut page, "EXAMPLES", EXAMPLES)?;
    man.render_options_section(&mut page)?;
    subcommands(&mut page, &mut command)?;
    verbatim(&mut page, "EXIT STATUS", EXIT_CODES)?;
    man.render_version_section(&mut page)?;
    String::from_utf8(page).map_err(io::Error::other)
}

fn subcommands(page: &mut dyn Write, parent: &mut clap::Command) -> io::Result<()> {
    for command in parent.get_subcommands_mut() {
        if command.has_subcommands() {
            subcommands(page, command)?;
        } else {
            let title = command.get_bin_name().unwrap_or(command.get_name()).to_uppercase();
            verbatim(page, &title, &command.render_help().to_string())?;
        }
    }
    Ok(())
}

fn verbatim(page: &mut dyn Write, title: &str, text: &str) -> io::Result<()> {
    Roff::new()
        .control("SH", [title])
        .control("nf", [])
        .text([roman(text.trim_end())])
        .control("fi", [])
        .to_writer(page)
}
