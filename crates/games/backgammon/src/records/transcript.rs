//! A game as another program wrote it down, and the record that it makes.

use plyforge_core::{Game, Notation, Result, Seat, bail, ensure, quoted};
use plyforge_records::{Comment, Line, Node, Record};

use crate::board::{BAR, OFF, Side};
use crate::rules::Backgammon;
use crate::stakes::{HIGHEST_LIMIT, Scoring};
use crate::state::{Move, Stage, State};
use crate::steps;
use crate::view::{points, side_name};

/// The tags for a match's length, and for its score before and after the game.
pub(super) const LENGTH: &str = "MatchLength";
pub(super) const SCORE_BEFORE: &str = "MatchScore";
pub(super) const SCORE_AFTER: &str = "Score";

/// What a side did.
pub(super) enum Action {
    /// A roll, the higher die first, and its play.
    Turn([u8; 2], WrittenPlay),
    /// A double, or a redouble of one that has just been made.
    Double,
    Take,
    Drop,
}

pub(super) enum WrittenPlay {
    /// It is a pass, unless the game ends there.
    Blank,
    Steps(String),
    /// The boards that the file may mean to be the result, each with White's checkers first.
    Reached(Vec<[Side; 2]>),
}

pub(super) struct Entry {
    pub seat: Seat,
    pub action: Action,
    /// Where it stands in its file.
    pub place: String,
    pub comments: Vec<Comment>,
}

#[derive(Default)]
pub(super) struct Transcript {
    /// The names, the other tags, the line and the comments before the first move.
    pub record: Record,
    pub entries: Vec<Entry>,
    /// The winner and the points, if the file gives them.
    pub result: Option<(Seat, u32)>,
    /// Each seat's points before the game. In a session for money they are no part of its rules.
    pub score: [u32; 2],
}

/// The steps that take the side on roll to one of these boards.
fn steps_to(state: &State, boards: &[[Side; 2]]) -> Option<String> {
    boards.iter().find_map(|&sides| {
        let (before, after) = (state.own, sides[state.seat.index()]);
        let surplus = |more: Side, less: Side| {
            (OFF..=BAR)
                .rev()
                .flat_map(move |at| std::iter::repeat_n(at, more[at].saturating_sub(less[at]).into()))
        };
        let steps =
            surplus(before, after).zip(surplus(after, before)).map(|(from, to)| format!("{from}/{to}"));
        let text = Vec::from_iter(steps).join(" ");
        let text = if text.is_empty() { "pass".to_owned() } else { text };
        (state.after(read_play(state, &text)?).sides() == sides).then_some(text)
    })
}

fn read_play(state: &State, text: &str) -> Option<Move> {
    let legal = steps::read(state, state.dice?, text).ok();
    legal.or_else(|| steps::read_illegal(state, text).map(Move::Illegal))
}

/// Plays a transcript, and writes down what it plays.
struct Scribe {
    game: Backgammon,
    state: State,
    record: Record,
    /// The winner and the points, once a beaver or a raccoon has been dropped. The rules have no such move.
    conceded: Option<(Seat, u32)>,
}

impl Scribe {
    fn result(&self) -> Option<(Seat, u32)> {
        self.conceded.or(self.state.result())
    }

    fn name(&self, seat: Seat) -> &str {
        self.record.player(seat.index()).unwrap_or(side_name(seat))
    }

    fn write(&mut self, name: String, place: &str) {
        self.record.moves.moves.push(Node::new(name));
        self.record.places.push(place.to_owned());
    }

    fn play(&mut self, mv: Move, place: &str) {
        self.write(self.game.write_move(&self.state, mv), place);
        self.state = self.state.after(mv);
    }

    /// Says whether the game can go on. A move that cannot be made is written as it stands, for the rules to refuse.
    fn enter(&mut self, Entry { seat, action, place, .. }: &Entry, is_last: bool) -> Result<bool> {
        let State { stage, stakes, .. } = self.state;
        ensure!(self.result().is_none(), "{place}: play goes on after the game has ended");
        let was_redoubled =
            matches!(self.record.moves.moves.last().map(|it| &*it.text), Some("beaver" | "raccoon"));
        let is_own_turn = *seat == self.game.viewpoint(&self.state);
        let mv = match action {
            // Some programs write the answer to a beaver down.
            Action::Take if was_redoubled => return Ok(true),
            Action::Drop if was_redoubled => {
                self.conceded = Some((seat.opponent(), stakes.cube.value() / 2));
                return Ok(true);
            }
            Action::Double if was_redoubled => (stakes.cube.level < HIGHEST_LIMIT).then_some(Move::Raccoon),
            _ if !is_own_turn && !self.state.rolls_for_the_start() => {
                bail!("{place}: a turn of {} is missing", self.name(seat.opponent()))
            }
            Action::Turn(..) if stage == Stage::Doubled => bail!("{place}: the double has no answer"),
            Action::Turn(roll, play) => return self.turn(*seat, *roll, play, place, is_last),
            Action::Double if stage == Stage::Doubled => stakes.may_beaver().then_some(Move::Beaver),
            Action::Double => {
                self.state.doubled().map_err(|error| error.at(place))?;
                if stakes.is_crawford {
                    self.record.warnings.push(format!("{place}: the cube is turned in the Crawford game"));
                }
                Some(Move::Double)
            }
            Action::Take | Action::Drop if stage != Stage::Doubled => bail!("{place}: nobody has doubled"),
            Action::Take => Some(Move::Take),
            Action::Drop => Some(Move::Drop),
        };
        let Some(mv) = mv else { bail!("{place}: the rules allow no such redouble") };
        self.play(mv, place);
        Ok(true)
    }

    fn turn(
        &mut self,
        seat: Seat,
        [high, low]: [u8; 2],
        play: &WrittenPlay,
        place: &str,
        is_last: bool,
    ) -> Result<bool> {
        if self.state.stage == Stage::MayDouble {
            self.play(Move::NoDouble, place);
        }
        if high == low && self.state.is_before_game() {
            self.write(format!("{high}{low}"), place);
            return Ok(false);
        }
        if self.state.dice.is_none() {
            let is_black_s_die_higher = self.state.rolls_for_the_start() && seat == Seat::SECOND;
            self.play(Move::Roll(if is_black_s_die_higher { [low, high] } else { [high, low] }), place);
        }
        let text = match play {
            WrittenPlay::Blank if is_last => return Ok(true),
            WrittenPlay::Blank => "pass".to_owned(),
            WrittenPlay::Steps(text) => text.clone(),
            WrittenPlay::Reached(boards) => match steps_to(&self.state, boards) {
                Some(text) => text,
                None => bail!("{place}: the position changes by more than one turn's checkers"),
            },
        };
        let Some(mv) = read_play(&self.state, &text) else {
            self.write(text, place);
            return Ok(false);
        };
        if let Move::Illegal(_) = mv {
            let fault = format!("{} is not a legal play of {high}{low}", quoted(&text));
            self.record
                .warnings
                .push(format!("{place}: {fault}; the game goes on from the position that it reached"));
        }
        self.play(mv, place);
        Ok(true)
    }

    /// The recorded result stands. Sites cap a match's last game at the points that were needed, or at its length.
    fn conclude(&mut self, recorded: Option<(Seat, u32)>) {
        let (stakes, on_board) = (self.state.stakes, self.result());
        let Some((winner, won)) = recorded.or(on_board) else { return };
        let payoff = f64::from(won) * if winner == Seat::FIRST { 1.0 } else { -1.0 };
        self.record.tags.push(Record::payoffs_tag(&[payoff, -payoff]));
        let Some(away) = stakes.away(winner) else { return };
        let [white, black] = stakes.score_after(winner, won);
        self.record.tags.push((SCORE_AFTER.to_owned(), format!("{white}-{black}")));
        if let Some((seat, due)) =
            on_board.filter(|&(seat, due)| seat != winner || due.min(away) != won.min(away))
        {
            let (recorded, due) = ((self.name(winner), points(won)), (self.name(seat), points(due)));
            let warning =
                format!("{} is given {}, but the moves give {} {}", recorded.0, recorded.1, due.0, due.1);
            self.record.warnings.push(warning);
        }
    }
}

impl Transcript {
    pub fn has_double(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry.action, Action::Double))
    }

    pub fn has_beaver(&self) -> bool {
        self.entries.windows(2).any(|pair| pair.iter().all(|entry| matches!(entry.action, Action::Double)))
    }

    /// The record of the game, which begins in `first`. If that is an opening, whoever has the first entry begins.
    pub fn into_record(self, mut first: State) -> Result<Record> {
        let Transcript { mut record, entries, result, score } = self;
        let (stakes, game) = (first.stakes, Backgammon { scoring: first.stakes.scoring });
        if first.stage == Stage::Opening && entries.first().is_some_and(|entry| entry.seat == Seat::SECOND) {
            match stakes.scoring {
                Scoring::Cubeless => (first.seat, first.stage) = (Seat::SECOND, Stage::Dice),
                Scoring::Money { .. } => first.seat = Seat::SECOND,
                Scoring::Match(_) => {}
            }
        }
        record.tags.insert(0, ("Game".to_owned(), game.spec()));
        record
            .tags
            .extend((first != game.start()).then(|| ("Position".to_owned(), game.write_position(&first))));
        let length = stakes.scoring.length();
        record.tags.extend(length.map(|length| (LENGTH.to_owned(), length.to_string())));
        if length.is_some() || score != [0, 0] {
            record.tags.push((SCORE_BEFORE.to_owned(), format!("{}-{}", score[0], score[1])));
        }
        record.moves = Line { before: record.moves.before, ..Line::default() };
        let (mut scribe, count) = (Scribe { game, state: first, record, conceded: None }, entries.len());
        for (index, entry) in entries.into_iter().enumerate() {
            if !scribe.enter(&entry, index + 1 == count)? {
                break;
            }
            scribe.record.moves.last_annotations().comments.extend(entry.comments);
        }
        scribe.conclude(result);
        Ok(scribe.record)
    }
}
