//! The Generic Game Format of the game server GGS, which NBoard also saves.
//!
//! Everything in a game becomes a tag, a move or an annotation of our record, so that it can be written back. The
//! readers of NTest and NBoard refuse a key that they do not know, so a tag for which GGF has no key
//! is written as a comment: `CO[Event "Club night"]`.

mod annotations;
mod keys;
mod read;
mod write;

use plyforge_records::Format;

/// The format.
pub const GGF: Format = Format {
    name: "ggf",
    read: read::games,
    begins_game: |line_break| line_break.before.ends_with(";)"),
    writer: || Box::new(write::game),
    left_out: write::left_out,
};

#[cfg(test)]
mod tests {
    use plyforge_records::Record;

    use super::*;
    use crate::records::tests::read;

    const START: &str = "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]";
    /// Black has to pass, and White's c1 ends the game.
    const STUCK: &str = "BO[4 O*-- OOOO OOOO OOOO *]";

    fn game(properties: &str) -> String {
        read(GGF, &format!("(;GM[Othello]{properties};)")).remove(0)
    }

    #[test]
    fn a_move_of_the_wrong_colour_is_refused() {
        let error = "line 1: move 2: 'd6' is marked as Black's, but White is to move";
        assert_eq!(game(&format!("{START}B[f5]B[d6]")), error);
        assert!(game(&format!("{START}W[f5]")).contains("move 1: 'f5' is marked as White's"));
        assert!(game(&format!("{START}B[f5//0.1W[d6]B[c3]")).contains("'c3' is marked as Black's"));
        assert!(game(&format!("{START}B[f5]W[]")).contains("move 2: '' is not one move"));
    }

    #[test]
    fn a_pass_may_be_left_out_or_follow_the_end_and_one_that_is_due_stays() {
        for moves in ["B[PA]W[c1]", "W[c1]", &format!("W[c1]{}", "B[pass]W[PA]".repeat(20_000))] {
            assert_eq!(game(&format!("{STUCK}{moves}")), "pass c1");
        }
        assert_eq!(game(&format!("{STUCK}B[PA]")), "pass");
        assert!(game(&format!("{STUCK}B[c1]")).contains("but White is to move"));
        assert!(game(&format!("{START}B[PA]")).contains("only a player with no move may pass"));
    }

    #[test]
    fn a_title_small_letters_and_a_game_that_breaks_off_spoil_no_other() {
        let text =
            format!("[From the club]\n(; gm[othello] {START} b[F5]\n(; gm[othello] {START}\nb[F5] w[D6] ;)");
        assert_eq!(read(GGF, &text), ["line 2: the game breaks off before its ;)", "f5 d6"]);
    }

    fn record(properties: &str) -> Record {
        let text = format!("(;GM[Othello]{properties};)");
        (GGF.read)("othello", text.as_str().into()).unwrap().remove(0).unwrap()
    }

    #[test]
    fn a_result_with_a_komi_is_not_taken_for_the_discs() {
        let properties = format!("TY[8k]KM[2.00]RE[-4.00:r]{START}B[f5]");
        assert_eq!(game(&properties), "f5 | -1 1");
        assert_eq!(record(&properties).tag("Score"), None);
    }

    #[test]
    fn the_komi_decides_a_game_that_has_no_result() {
        // White wins by all 16 squares.
        for (komi, payoffs) in [("-15.5", "-1 1"), ("-16", "0 0"), ("-16.5", "1 -1")] {
            assert_eq!(game(&format!("KM[{komi}]RE[?]{STUCK}W[c1]")), format!("pass c1 | {payoffs}"));
        }
    }

    #[test]
    fn a_score_and_a_comment_stay_with_their_move_when_a_pass_is_put_in() {
        let written = write::game(&record(&format!("{STUCK}W[c1/16/0.5]CO[the end]"))).unwrap();
        assert!(written.ends_with("]B[PA]W[c1/16/0.5]CO[the end];)\n"), "{written}");
    }

    #[test]
    fn a_comment_cannot_set_the_result() {
        let record = record(&format!("CO[Payoffs \"1 -1\"]{START}"));
        assert_eq!((record.payoffs(), &*record.moves.to_string()), (None, "{Payoffs \"1 -1\"}"));
    }
}
