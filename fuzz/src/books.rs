//! Opening books.

use plyforge_core::Position;
use plyforge_engine::book::Reader;
use plyforge_engine::{AnyGame, catalogue};
use plyforge_records::book::{Book, Entry, Origin, key};
use plyforge_search::{GameVisitor, Playable};

use crate::{accepted, pick, random_game, resealed, seed, try_player, with_file};

const GAMES: [&str; 2] = ["tictactoe", "othello:size=4"];

/// A book that is accepted lists legal moves, and a player can follow it.
pub fn check(input: &[u8]) {
    let (game, file) = pick(&GAMES, input);
    let (game, sealed) = (AnyGame::new(game).unwrap(), resealed(file, "book"));
    for file in sealed.as_deref().into_iter().chain([file]) {
        with_file("book", file, |path| {
            let Some(book) = accepted(Reader::open(&game, Some(path))) else { return };
            let position = random_game(&game, 3);
            assert!(
                book.page(&position).unwrap().moves.iter().all(|it| position.legal_moves().contains(&it.mv))
            );
            book.solution(&position);
            try_player(&game, &format!("random:book=\"{}\"", path.display()));
        });
    }
}

struct Write(Origin, String);

impl GameVisitor for Write {
    type Output = Vec<u8>;

    fn visit<G: Playable>(self, game: G) -> Vec<u8> {
        let position = Position::parse(game.clone(), &self.1).unwrap();
        let next = position.legal_moves().into_iter().map(|mv| game.play(position.state(), mv));
        let entry = |state| (key(&game, &state), Entry { games: 1, results: 1, score: 1.0 });
        let entries = next.chain([position.state().clone()]).map(entry).collect();
        Book::new(&game, self.0, "a seed".to_owned(), entries).write()
    }
}

/// A book of each origin for each game, which knows the position that it will be asked about.
pub fn seeds() -> Vec<Vec<u8>> {
    let books = |(index, game)| {
        let position = random_game(&AnyGame::new(game).unwrap(), 3).text();
        [Origin::Records, Origin::Search, Origin::Solver]
            .map(|origin| seed(index, catalogue::visit(game, Write(origin, position.clone())).unwrap()))
    };
    GAMES.into_iter().enumerate().flat_map(books).collect()
}
