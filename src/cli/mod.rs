//! How does a person reach it from a terminal? One file per command.

mod check;
mod choices;
mod completions;
mod drama;
mod eval;
mod export;
mod label;
#[cfg(feature = "websocket")]
mod listen;
#[cfg(feature = "recognizers")]
mod models;
mod new;
#[cfg(feature = "window")]
mod play;
mod replay;
mod report;
mod serve;
mod simulate;
#[cfg(feature = "window")]
mod studio;
mod study;

use clap::{Parser, Subcommand};
use std::io::Write;
use std::process::ExitCode;

/// What a command ends with. Each error is typed where it arises; here it is only printed.
type Outcome = Result<(), Box<dyn std::error::Error>>;

const EXAMPLES: &str = "\
Examples:
  tableside                        play the built-in scenario
  tableside models get vosk        install a speech recogniser; until then you type
  tableside new ferry              start a scenario of your own
  tableside play ferry             play it
  tableside serve --listen 8765    let a game engine play over WebSocket

`tableside help COMMAND` tells more.";

/// Speak to a game character, offline, and pick what you meant from a ranked menu.
#[derive(Parser)]
#[command(name = "tableside", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
#[cfg_attr(not(feature = "window"), command(subcommand_required = true))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[cfg(feature = "window")]
    #[command(flatten)]
    play: play::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Open the game; this is also what happens with no command
    #[cfg(feature = "window")]
    Play(play::Args),
    /// Start a scenario of your own from a small one that works
    New(new::Args),
    /// Report a scenario's faults by file and line, and its size
    Check(check::Args),
    /// Measure where the right option stands, on given cases or by cross-validation
    Eval(eval::Args),
    /// Answer JSON-RPC requests on standard input or WebSocket, for a game engine or a script
    Serve(serve::Args),
    /// Let the planner play both roles, and report how the games went
    Simulate(simulate::Args),
    /// Train a story's drama manager, or compare managers
    Drama(drama::Args),
    /// Run a study's participants, pilot it, or withdraw somebody
    Study(study::Args),
    /// Hear recorded turns again under another condition or ranker
    Replay(replay::Args),
    /// Record, annotate and cluster a scenario's logs in a window
    #[cfg(feature = "window")]
    Studio(studio::Args),
    /// Give unannotated logs their meanings and events, or measure how well that works
    Label(label::Args),
    /// Write recorded games as tidy tables, in CSV and JSON Lines
    Export(export::Args),
    /// Give the paper's results for recorded games, with intervals, tests and plots
    Report(report::Args),
    /// List or clear the past choices that sway the menus
    Choices(choices::Args),
    /// Install speech models, libvosk and the NPC's voice
    #[cfg(feature = "recognizers")]
    Models(models::Args),
    /// Print a script that completes commands and options in a shell
    Completions(completions::Args),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    #[cfg(feature = "window")]
    let command = cli.command.unwrap_or(Command::Play(cli.play));
    #[cfg(not(feature = "window"))]
    let Some(command) = cli.command else { return ExitCode::FAILURE };
    let outcome = match command {
        #[cfg(feature = "window")]
        Command::Play(args) => play::run(args),
        Command::New(args) => new::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Check(args) => check::run(args),
        Command::Drama(args) => drama::run(args),
        Command::Eval(args) => eval::run(args),
        #[cfg(feature = "window")]
        Command::Studio(args) => studio::run(args),
        Command::Label(args) => label::run(args),
        Command::Export(args) => export::run(args),
        Command::Report(args) => report::run(args),
        Command::Choices(args) => choices::run(args),
        Command::Study(args) => study::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Simulate(args) => simulate::run(args),
        #[cfg(feature = "recognizers")]
        Command::Models(args) => models::run(args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as with `| head`.
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_some_and(|e| e.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "tableside: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Prints a command's report, as JSON or for people.
fn print_report(report: &(impl serde::Serialize + std::fmt::Display), json: bool) -> Outcome {
    let text = if json { serde_json::to_string(report)? } else { report.to_string() };
    Ok(writeln!(std::io::stdout(), "{}", text.trim_end())?)
}
