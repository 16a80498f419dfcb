//! Opening books.

use plyforge_records::book::{Book, Entry, Origin};
use plyforge_registry::AnyGame;
use plyforge_registry::book::Reader;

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

fn book(game: &AnyGame, origin: Origin) -> Vec<u8> {
    let position = random_game(game, 3);
    let entry = |it| (game.plugin.rules.book_key(&it).unwrap(), Entry { games: 1, results: 1, score: 1.0 });
    let entries = position.successors().into_iter().chain([position]).map(entry).collect();
    Book::new(game.spec(), origin, "a seed".to_owned(), entries).write()
}

/// A book of each origin for each game, which knows the position that it will be asked about.
pub fn seeds() -> Vec<Vec<u8>> {
    let books = |(index, game)| {
        let game = AnyGame::new(game).unwrap();
        [Origin::Records, Origin::Search, Origin::Solver].map(|origin| seed(index, book(&game, origin)))
    };
    GAMES.into_iter().enumerate().flat_map(books).collect()
}
