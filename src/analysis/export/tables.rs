//! The exported tables. Queries, headers and the data dictionary all come from here.

use Kind::{Flag, Integer, List, Number, Text};

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Text,
    Integer,
    Number,
    Flag,
    /// Texts, stored as a JSON array.
    List,
}

pub(super) struct Column {
    pub name: &'static str,
    pub kind: Kind,
    pub description: &'static str,
    /// How it is read, if not from the stored column of the same name.
    expression: Option<&'static str>,
}

const fn column(name: &'static str, kind: Kind, description: &'static str) -> Column {
    Column { name, kind, description, expression: None }
}

impl Column {
    const fn from(self, expression: &'static str) -> Self {
        Self { expression: Some(expression), ..self }
    }
}

pub(super) struct Table {
    pub name: &'static str,
    /// Where one game's rows are, in order; `?1` is its key.
    source: &'static str,
    own: &'static [Column],
}

impl Table {
    /// Those that tell whose row it is, then its own.
    pub fn columns(&self) -> impl Iterator<Item = &'static Column> + use<> {
        GAME.iter().chain(self.own)
    }

    /// Selects the table's own columns.
    pub fn query(&self) -> String {
        let columns: Vec<_> = self.own.iter().map(|column| column.expression.unwrap_or(column.name)).collect();
        format!("SELECT {} FROM {}", columns.join(", "), self.source)
    }
}

/// Every table starts with these, so that none needs a join to be split by participant or condition.
pub(super) const GAME: [Column; 5] = [
    column("session", Text, "The game's id, unique among all computers."),
    column("participant", Text, "The participant's id; empty if none was given."),
    column(
        "unit",
        Text,
        "Who the row counts for in statistics: an enrolled person's unique code, else the participant, else the session.",
    ),
    column("condition", Text, "What the menu went by: text+context, text-only or context-only."),
    column("pilot", Flag, "The participant is simulated."),
];

pub(super) const TABLES: [Table; 5] = [
    Table { name: "sessions", source: "sessions WHERE key = ?1", own: SESSIONS },
    Table { name: "turns", source: "turns WHERE session = ?1 ORDER BY turn", own: TURNS },
    Table {
        name: "options",
        source: "options JOIN turns USING (session, turn) WHERE session = ?1 ORDER BY turn, options.rank",
        own: OPTIONS,
    },
    Table { name: "moves", source: "beats WHERE session = ?1 ORDER BY beat", own: MOVES },
    Table { name: "answers", source: "answers WHERE session = ?1 ORDER BY number", own: ANSWERS },
];

const SESSIONS: &[Column] = &[
    column("study", Text, "The study's name; empty for free play."),
    column("position", Integer, "Which of the participant's games this is, from 1; empty for free play."),
    column("status", Text, "Whether the game was played to its end: complete or incomplete."),
    column("turns", Integer, "How many turns it has.").from("(SELECT count(*) FROM turns WHERE session = ?1)"),
    column("started_at", Text, "When it began, in UTC and ISO 8601."),
    column("ended_at", Text, "When it was completed or marked incomplete; empty if neither."),
    column("ranker", Text, "What ordered the menus: learned or paper."),
    column("flagging", Flag, "The player was asked to flag options, or did."),
    column("npc", Flag, "The planner played the NPC."),
    column("story", Flag, "It was a story evening."),
    column("scenario", Text, "The scenario's name."),
    column("corpus_hash", Text, "The hash of the scenario's files."),
    column("speech_model", Text, "The recogniser and its model; empty if none was used."),
    column("seed", Text, "The game's seed. It can have 20 digits, so read it as text."),
    column("version", Text, "The program's version."),
];

const TURN: Column = column("turn", Integer, "The turn's place in the game, from 1.");

const TURNS: &[Column] = &[
    TURN,
    column("heard", Text, "The best hypothesis, or what was typed."),
    column(
        "outcome",
        Text,
        "chosen; auto (a sure option, played unasked); aborted (cancelled); superseded (the player spoke again over the menu); or interrupted (the game or program ended).",
    ),
    column("rank", Integer, "The rank of the option played, from 1 across pages; empty if none was."),
    column("meaning", Text, "What the option played means."),
    column("engine", Text, "The recogniser and its model, or text if the turn came as text.")
        .from("coalesce(engine, 'text')"),
    column("hypotheses", List, "All hypotheses, best first."),
    column("doubtful", Flag, "The sound fitted the words poorly."),
    column("recognition_failure", Flag, "No words were heard."),
    column(
        "plan_failure",
        Flag,
        "The option played did not fit: the plan recognizer had no place for it or a critic objected. Empty if none was played.",
    ),
    column("sure", Flag, "Rank 1 could have been played without asking."),
    column("pages_viewed", Integer, "How many different pages of the menu were open."),
    column("options_shown", Integer, "How many options were on those pages."),
    column("options_flagged", Integer, "How many of them were flagged."),
    column("moves_before", Integer, "How many of the game's rows in moves came before the menu opened.")
        .from("beats_before"),
    column("at_ms", Integer, "Milliseconds of play before the menu opened."),
    column("speech_ms", Integer, "How long the sound lasts, in milliseconds; empty for text."),
    column("recognition_ms", Integer, "How long the player waited for the words, in milliseconds; empty for text."),
    column("ranking_ms", Integer, "How long the menu took to make, in milliseconds."),
    column("flag_ms", Integer, "Milliseconds spent flagging."),
    column("choose_ms", Integer, "Milliseconds that the menu was open, less those spent flagging."),
    column("audio", Text, "The turn's recording, relative to this table; empty unless it was kept.").from(
        "(SELECT format('audio/%s-%d.wav', id, turn) FROM audio JOIN sessions ON key = session
          WHERE session = ?1 AND turn = turns.turn)",
    ),
];

const OPTIONS: &[Column] = &[
    TURN,
    column("rank", Integer, "The option's place in the menu, from 1 across pages.").from("options.rank"),
    column("text", Text, "The sentence shown."),
    column("meaning", Text, "What it means.").from("options.meaning"),
    column(
        "confidence",
        Number,
        "From 0 to 1: a probability under the learned ranker, the share of key words matched under the paper's.",
    ),
    column("flagged", Flag, "The player flagged it as meaning what they meant."),
    column("chosen", Flag, "It was played.").from("options.rank IS turns.rank"),
];

const MOVES: &[Column] = &[
    column("move", Integer, "The row's place in the game, from 1.").from("beat"),
    column("at_ms", Integer, "Milliseconds of play before it."),
    column(
        "kind",
        Text,
        "move; wait (the player let time pass); or failed (the NPC's action could not be carried out, which takes back that move and those after it).",
    ),
    column("actor", Text, "Who moved."),
    column("say", Text, "The words spoken."),
    column("meaning", Text, "What they mean, where that is known."),
    column("do", Text, "The action done, or the one that failed.").from("action"),
    column("turn", Integer, "The turn in which the player chose this line; empty for any other move."),
];

const ANSWERS: &[Column] = &[
    column("number", Integer, "The closing question's place, from 1."),
    column("question", Text, "The question as it was asked."),
    column("answer", Text, "The participant's answer."),
];
