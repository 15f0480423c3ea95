//! `evoku completions` and `evoku man`: the command line, described for shells and for `man`.

use super::{Command, output::Answer};
use crate::{Error, Result};
use clap::CommandFactory;
use std::{fs, path::PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku completions bash > ~/.local/share/bash-completion/completions/evoku\n  \
                  evoku completions fish > ~/.config/fish/completions/evoku.fish")]
pub(super) struct Completions {
    /// The shell to write them for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoku man | man -l -\n  evoku man --out ~/.local/share/man/man1"
)]
pub(super) struct Man {
    /// Write evoku.1 and a page for each command into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn completions(args: Completions) -> Answer {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "evoku", &mut script);
    Answer::text(String::from_utf8_lossy(&script).trim_end())
}

pub(super) fn man(args: Man) -> Result<Answer> {
    let command = Command::command().disable_help_subcommand(true);
    let Some(folder) = args.out else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command)
            .render(&mut page)
            .map_err(|cause| Error::writing("the page".as_ref(), &cause))?;
        return Ok(Answer::text(String::from_utf8_lossy(&page).trim_end()));
    };
    let written =
        fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command, &folder));
    written.map_err(|cause| Error::writing(&folder, &cause))?;
    Ok(().into())
}
