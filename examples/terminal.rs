//! A whole game in a terminal: `cargo run --release --example terminal [SCENARIO]`.

use std::io::stdin;
use std::path::{Path, PathBuf};
use tableside::{Compiled, Heard, Page, SavedGame, Session, Settings};

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let scenario = Compiled::open(std::env::args_os().nth(1).map(PathBuf::from).as_deref())?;
    let mut game = Session::new(scenario, Settings::default());
    println!("Type what you say, then an option's number. Also: /more, /actions, /do ACTION, /wait, /save, /load.");
    let mut lines = stdin().lines();
    loop {
        for reply in game.drain()? {
            let words = reply.say.or(reply.action.map(|action| format!("({action})")));
            println!("{}: {}", reply.actor, words.unwrap_or_default());
        }
        if game.is_over() {
            println!("{}", game.ending().as_deref().unwrap_or("The end."));
            return Ok(());
        }
        let Some(line) = lines.next().transpose()? else { return Ok(()) };
        // A refused request leaves the game as it was.
        take_turn(&mut game, line.trim()).unwrap_or_else(|refusal| println!("{refusal}"));
    }
}

fn take_turn(game: &mut Session, line: &str) -> Outcome {
    let file = Path::new("saved-game.json");
    match line.split_once(' ').unwrap_or((line, "")) {
        ("/more", _) => show(game.more()?),
        ("/actions", _) => game.actions().iter().for_each(|action| println!("  {action}")),
        ("/do", action) => drop(game.act(&action.parse()?)?),
        ("/wait", _) => game.wait()?,
        ("/save", _) => game.save().write(file)?,
        ("/load", _) => *game = Session::load(game.compiled().clone(), SavedGame::read(file)?)?,
        _ => match line.parse() {
            Ok(rank) if game.menu().is_some() => drop(game.choose(rank)?),
            _ => show(game.hear(Heard::typed(line))?),
        },
    }
    Ok(())
}

fn show(page: Page) {
    page.options.iter().for_each(|option| println!("  {}. {}", option.rank, option.text));
}
