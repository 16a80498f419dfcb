//! The board on the page, where moves are shown in SAN.

use cozy_chess::util::display_san_move;
use cozy_chess::{Board, Color};
use plyforge_core::{Notation, Piece, Seat, Tint};
use plyforge_plugin::{BoardUi, Scene, Token};

use crate::Chess;

const KINDS: [&str; 6] = ["king", "queen", "rook", "bishop", "knight", "pawn"];
const LETTERS: &str = "kqrbnp";
const WORTH: [i32; 6] = [0, 9, 5, 3, 3, 1];
/// Each castling right, with its letter in a FEN.
const CASTLINGS: [(&str, char); 4] =
    [("White O-O", 'K'), ("White O-O-O", 'Q'), ("Black O-O", 'k'), ("Black O-O-O", 'q')];

fn index(token: &Token) -> usize {
    KINDS.iter().position(|kind| *kind == token.kind).unwrap_or(0)
}

impl BoardUi<Chess> for Chess {
    fn scene(&self, board: &Board, _: &[usize]) -> Scene {
        let kind = |piece: Piece| KINDS[LETTERS.find(piece.letter.to_ascii_lowercase()).unwrap_or(0)].into();
        let grid = self.view(board).map(|view| Scene::of_view("chess", &view, kind)).unwrap_or_default();
        let worth = |token: &Token| WORTH[index(token)] * if token.seat == Seat::FIRST { 1 } else { -1 };
        let lead: i32 = grid.tokens.iter().map(worth).sum();
        let tally = |lead: i32| if lead > 0 { format!("+{lead}") } else { String::new() };
        let king = board.king(board.side_to_move()).flip_rank() as usize;
        Scene {
            kinds: &KINDS,
            tints: vec![Tint::White, Tint::Black],
            near: Some(Seat::FIRST),
            tallies: vec![tally(lead), tally(-lead)],
            alerts: Vec::from_iter((!board.checkers().is_empty()).then_some(king)),
            ..grid
        }
    }

    /// A king and a rook on their first squares may castle.
    fn arrange(&self, tokens: &[Token], mover: Seat) -> String {
        let mut letters = ['1'; 64];
        for token in tokens {
            let letter = char::from(LETTERS.as_bytes()[index(token)]);
            letters[token.spot] =
                if token.seat == Seat::FIRST { letter.to_ascii_uppercase() } else { letter };
        }
        let run = |run: &[char]| if run[0] == '1' { run.len().to_string() } else { run[0].into() };
        let rank =
            |squares: &[char]| String::from_iter(squares.chunk_by(|&a, &b| a == '1' && b == '1').map(run));
        let rights = [('K', 60, 63, "KR"), ('Q', 60, 56, "KR"), ('k', 4, 7, "kr"), ('q', 4, 0, "kr")]
            .into_iter()
            .filter(|&(_, king, rook, pair)| pair.chars().eq([letters[king], letters[rook]]));
        let rights = Some(String::from_iter(rights.map(|right| right.0))).filter(|it| !it.is_empty());
        let ranks = Vec::from_iter(letters.chunks(8).map(rank)).join("/");
        format!("{ranks} {} {}", ["w", "b"][mover.index()], rights.as_deref().unwrap_or("-"))
    }

    fn rights(&self, board: &Board) -> Vec<(&'static str, bool)> {
        let files =
            Color::ALL.map(|side| board.castle_rights(side)).into_iter().flat_map(|it| [it.short, it.long]);
        CASTLINGS.iter().zip(files).map(|(castling, file)| (castling.0, file.is_some())).collect()
    }

    fn revoke(&self, text: String, rights: &[String]) -> String {
        let Some((board, letters)) = text.rsplit_once(' ') else { return text };
        let is_revoked =
            |letter| CASTLINGS.iter().any(|it| it.1 == letter && rights.iter().any(|name| name == it.0));
        let kept = letters.replace(is_revoked, "");
        format!("{board} {}", if kept.is_empty() { "-" } else { &kept })
    }

    fn label(&self, board: &Board, name: &str) -> Option<String> {
        self.read_move(board, name).ok().map(|mv| display_san_move(board, mv).to_string())
    }
}
