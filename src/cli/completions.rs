//! `tableside completions`.

use super::{Cli, Outcome};
use clap::CommandFactory;
use std::io::{Write, stdout};

const EXAMPLES: &str = "\
Examples:
  tableside completions bash > ~/.local/share/bash-completion/completions/tableside
  tableside completions fish > ~/.config/fish/completions/tableside.fish
  tableside completions powershell >> $PROFILE";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to write them for
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Outcome {
    // The generator panics if it cannot write, so it is given memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "tableside", &mut script);
    Ok(stdout().write_all(&script)?)
}
