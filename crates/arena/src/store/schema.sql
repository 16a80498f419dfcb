CREATE TABLE IF NOT EXISTS settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS players (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    spec TEXT NOT NULL,
    hash TEXT NOT NULL, -- SHA-256 of its files
    version TEXT NOT NULL, -- of plyforge, when it entered
    withdrawn INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS starts (id INTEGER PRIMARY KEY, position TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS games (
    id INTEGER PRIMARY KEY, -- round << 32 | table << 5 | seating
    start INTEGER NOT NULL,
    moves BLOB NOT NULL, -- each move's index among the legal ones
    -- For each seat; thinking is in microseconds.
    player0 INTEGER NOT NULL, payoff0 REAL NOT NULL, thinking0 INTEGER NOT NULL,
    player1 INTEGER NOT NULL, payoff1 REAL NOT NULL, thinking1 INTEGER NOT NULL,
    player2 INTEGER, payoff2 REAL, thinking2 INTEGER,
    player3 INTEGER, payoff3 REAL, thinking3 INTEGER
);
CREATE TABLE IF NOT EXISTS forfeits (
    game INTEGER PRIMARY KEY,
    seat INTEGER NOT NULL,
    cause TEXT NOT NULL,
    detail TEXT NOT NULL,
    errors TEXT NOT NULL -- the end of the bot's error output
);
-- A seat's slowest move in a game. A built-in player's is left out if it took less than a millisecond.
CREATE TABLE IF NOT EXISTS slowest (
    game INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    ply INTEGER NOT NULL, -- the moves before it
    microseconds INTEGER NOT NULL,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;
