//! `plyforge review`.

use std::path::PathBuf;

use plyforge_arena::report::{Cell, Reviewed, Table, review_html};
use plyforge_core::Seat;
use plyforge_core::text::printable;
use plyforge_engine::review::Review;
use plyforge_engine::{AnyGame, Replayed, json};
use plyforge_files::Mark;
use serde_json::{Value, json};

use crate::console::{Console, Status};
use crate::games_file::{GamesFile, sentence};
use crate::outputs::{Force, marked_draft};
use crate::show::table::table;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    games: GamesFile,
    /// The time for each move [default: 500ms, unless there is a --depth]
    #[arg(long, value_name = "TIME", value_parser = super::contest::time)]
    time: Option<std::time::Duration>,
    /// The moves to look ahead. With this alone, a review repeats
    #[arg(long, value_name = "N", value_parser = super::plies(1))]
    depth: Option<u32>,
    /// Threads to search with [default: one for each core, or one with --depth]
    #[arg(long, value_name = "N", value_parser = super::threads())]
    threads: Option<usize>,
    /// Also write the review, with a graph, as one page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Arguments {
    fn reviewer(&self) -> String {
        let time = self.time.map(|time| time.as_millis()).or(self.depth.is_none().then_some(500));
        let options = [
            time.map(|time| format!(",time={time}ms")),
            self.depth.map(|depth| format!(",depth={depth}")),
            self.threads.map(|threads| format!(",threads={threads}")),
        ];
        format!("best:book=no{}", String::from_iter(options.into_iter().flatten()))
    }
}

pub fn run(arguments: &Arguments, seed: u64, console: &Console) -> anyhow::Result<Status> {
    let (game, file) = (AnyGame::new(&arguments.games.game)?, &arguments.games.file);
    let mut outputs = arguments.force.outputs().reading([file]);
    let mark = Mark::new("review", game.spec());
    let page = arguments
        .html
        .as_deref()
        .map(|path| marked_draft(&mut outputs, path, "page", &mark, ""))
        .transpose()?;
    let games = arguments.games.read(&game)?;
    let (mut status, mut reviews) = (Status::Done, Vec::new());
    for (replayed, number) in games.take_while(|_| !console.watch.is_stopped()) {
        if let Some(error) = &replayed.error {
            let message = format!("game {number}, {error}");
            match console.json {
                true => console.print(&json!({ "number": number, "error": message }).to_string())?,
                false => console.tell(&printable(&format!("error: {message}"))),
            }
            status = Status::BadInput;
            continue;
        }
        let mut player = replayed.game.player(&arguments.reviewer())?;
        player.new_game(seed);
        let on_move = |number| console.watch.set_note(format!("move {number}"));
        let review = || {
            Review::new(
                &replayed.game,
                &replayed.position,
                replayed.record.opening_plies(),
                &mut player,
                &console.watch,
                &on_move,
            )
        };
        let review = console.working(&format!("game {number}"), review)?;
        if !console.watch.is_stopped() {
            let reviewed = Reviewed { heading: sentence(&replayed, number), names: names(&replayed), review };
            console.answer(|| as_json(&reviewed, &replayed, number), || as_text(&reviewed))?;
            reviews.extend(page.is_some().then(|| reviewed.with_public_names(&replayed.names())));
        }
    }
    if let Some(mut page) = page.filter(|_| !reviews.is_empty()) {
        page.write(review_html(
            &format!("Review of {}", file.file_name().unwrap_or_default().display()),
            &mark.text(),
            &reviews,
        ))?;
        page.finish()?;
    }
    Ok(status.max(console.finish()))
}

/// The players' names or, where those do not tell them apart, the seats'.
fn names(replayed: &Replayed) -> Vec<String> {
    let known = replayed.names();
    let name = |seat: usize| {
        let name = known
            .get(seat)
            .filter(|&name| *name != "?" && known.iter().filter(|&other| other == name).count() == 1);
        name.map_or_else(|| replayed.game.seat_name(Seat::new(seat)), |name| (*name).to_owned())
    };
    (0..replayed.game.seats()).map(name).collect()
}

fn as_text(reviewed: &Reviewed) -> String {
    let show = |sides, it: Table| {
        table(sides, it.rows.iter().map(|row| row.iter().map(Cell::text).map(str::to_owned).collect()))
    };
    let (moves, players) = (show("><<><>><", reviewed.moves()), show("<", reviewed.players()));
    format!(
        "{}\n{}\n\n{moves}\n\n{players}\n\n{}\n",
        reviewed.heading,
        reviewed.legend(),
        printable(&reviewed.turning_point())
    )
}

fn as_json(Reviewed { names, review, .. }: &Reviewed, replayed: &Replayed, number: u64) -> Value {
    let payoffs = replayed.payoffs().map(|payoffs| payoffs.as_slice().to_vec());
    json::merged([json!({ "number": number, "payoffs": payoffs }), json::review(review, names)])
}
