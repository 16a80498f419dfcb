//! What other programs say to us: as a controller to our engine, and as a bot to our referee.

use plyforge_api::engine::Engine;
use plyforge_files::text::Lines;
use plyforge_protocols::Protocol;
use plyforge_registry::AnyGame;

use crate::{accepted, pick, seed, try_player, with_file};

const BOARD: &str = "---------------------------O*------*O--------------------------- *";

/// A protocol, a game for it, and a talk: lines to an engine, and after the bar those from one.
const TALKS: [(&str, &str, &str); 7] = [
    (
        "plyforge",
        "tictactoe",
        r#"{"type":"hello","protocol":1,"game":"tictactoe","seats":2,"seat":1,"seed":7,"depth":2}
{"type":"turn","position":"....x....","start":".........","history":["b2"],"time":0.5,"clock":{"left":9,"increment":1}}
{"type":"end"}|{"protocol":1}
{"ask":["a1"]}
{"move":"c3"}"#,
    ),
    (
        "shape",
        "othello:passes=no",
        "1\nSCORE 2 2\n((0,0,0,0),(0,2,1,0),(0,1,2,0),(0,0,0,0))\nFINAL 1 2|Ann\n2 3",
    ),
    ("toronto", "othello", "2,3,0,1,1\nSCORE 2 2\n[[0,0,0,0],[0,2,1,0],[0,1,2,0],[0,0,0,0]]|Bo\n3 2"),
    (
        "gtp",
        "othello",
        "1 boardsize 6\nclear_board\nkomi 0\ntime_settings 60 5 2\ntime_left b 10 1\nplay b e4\ngenmove w\nundo\n\
         showboard\nfinal_score\nknown_command x\nquit|= 2\n\n=\n\n=\n\n=\n\n=\n\n=\n\n= c4\n\n? no\n\n= C4\n\n",
    ),
    (
        "nboard",
        "othello",
        "nboard 2\nset depth 2\nset game (;GM[Othello]TI[1:00/1]BO[8 BOARD]B[F5//1];)\nmove d6/1/2\nhint 2\ngo\n\
         analyze\nping 1\nquit|set myname x\npong 1\nstatus\npong 2\n=== c4/1.5/0",
    ),
    (
        "hub",
        "draughts",
        "hub\nset-param name=variant value=english\ninit\nnew-game\npos start moves=\"11-15\"\n\
         level moves=3 time=1 inc=0.1\ngo think\nping\nstop\nquit|id name=x\nparam name=a value=1\nwait\nready\ndone move=31-27",
    ),
    (
        "uci",
        "chess",
        "uci\nsetoption name Hash value 1\nisready\nposition startpos moves e2e4\ngo wtime 90 btime 90 movestogo 2\nstop\n\
         position fen k7/8/8/8/8/8/8/K6R w - - 0 1\ngo depth 1 searchmoves h1h2\nquit|option name A type spin\nuciok\nreadyok\nreadyok\nbestmove e7e5",
    ),
];

/// Whatever is said, our side ends by itself, and a bot's move is legal or its fault.
pub fn check(input: &[u8]) {
    let (&(name, game, _), talk) = pick(&TALKS, input);
    let (protocol, game) = (Protocol::named(name).unwrap(), AnyGame::new(game).unwrap());
    let mut sides = talk.splitn(2, |&byte| byte == b'|');
    // A search that is told to go on for ever would wait for these.
    let orders = [sides.next().unwrap_or_default(), b"\nstop\nquit\n"].concat();
    let mut engine = Engine::new(game.clone(), "greedy", 0).unwrap();
    accepted(protocol.serve(&mut engine, || Lines::of(orders), &mut std::io::sink()).unwrap());
    if let Some(answers) = sides.next().filter(|_| cfg!(unix)) {
        with_file("txt", answers, |path| {
            try_player(&game, &format!("bot:protocol={name},cmd=cat \"{}\"", path.display()));
        });
    }
}

/// Each protocol's talk, with and without its second half.
pub fn seeds() -> Vec<Vec<u8>> {
    let both = |(index, (_, _, talk)): (usize, (_, _, &str))| {
        let talk = talk.replace("BOARD", BOARD);
        [seed(index, talk.split('|').next().unwrap_or_default()), seed(index, talk)]
    };
    TALKS.into_iter().enumerate().flat_map(both).collect()
}
