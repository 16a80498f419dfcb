/** What the server's JSON holds. `docs/http.md` says what it means. */

/**
 * @typedef {{ game: string, position: string, moves: string[] }} PositionRequest
 *   How a request names a position: a game, its first position ("" for the usual one) and the moves since.
 * @typedef {{ name: string, x: number, y: number, kind: string, label: string, colour: string | null }} Spot
 * @typedef {{ spot: number, seat: number, kind: string }} Piece
 * @typedef {{ face: number, played: boolean }} Die
 * @typedef {{ move: string, label: string, path: number[], rest: number[] | null,
 *   probability: number | null }} Move
 * @typedef {{ move: string, label: string, seat: number, roll: boolean, pass: boolean, number: number,
 *   reply: boolean }} Played
 */

/**
 * @typedef {object} Scene
 * @property {string} look
 * @property {number} width
 * @property {number} height
 * @property {Spot[]} spots
 * @property {Piece[]} pieces
 * @property {string[]} kinds
 * @property {string[]} colours
 * @property {string[]} columns
 * @property {string[]} rows
 * @property {number | null} near
 * @property {Die[]} dice
 * @property {string[]} tallies
 * @property {number[]} alerts
 */

/**
 * @typedef {object} Position
 * @property {string} game
 * @property {string} position
 * @property {string} start
 * @property {boolean} over
 * @property {number[] | null} payoffs
 * @property {number | null} to_move
 * @property {number} viewpoint
 * @property {string[]} seats
 * @property {string} status
 * @property {string | null} obligation
 * @property {{ name: string, stands: boolean }[]} rights
 * @property {string} [problem]
 * @property {boolean} must_pass
 * @property {boolean} has_chance
 * @property {Move[]} moves
 * @property {number[]} next
 * @property {{ move: string, piece: string | null }[]} made
 * @property {Scene | null} scene
 * @property {Played[]} played
 * @property {number[]} last
 */

/**
 * @typedef {{ score: number | null, exact: boolean, outcome?: string | null, plies?: number | null }} Verdict
 * @typedef {Verdict & { move: string, estimate?: number | null }} ScoredMove
 * @typedef {ScoredMove & {
 *   source: string, depth: number, nodes: number, seconds: number, lead: number | null,
 *   pv_labels: string[], lines: string[][], remarks?: string[],
 *   moves: ScoredMove[], chances?: number[], done?: boolean }} Analysis
 * @typedef {{ move: string, games: number | null, score: number | null, name: string | null }} BookMove
 * @typedef {{ origin: string | null, name: string | null, moves: BookMove[] }} BookPage
 */

/**
 * @typedef {{ ply: number, seat: number, position: string, move: string, best: string, lead: number, lost: number,
 *   exact: boolean, judgement: string | null, comment: string | null, number_label: string, label: string,
 *   best_label: string, shown_loss: number }} Choice
 * @typedef {{ name: string, choices: number, best_moves: number, mistakes: number, blunders: number,
 *   lost: number }} Summary
 * @typedef {{ done: true, moves: Choice[], players: Summary[], turning_point: number | null,
 *   summary: string, loss_unit: string, decimals: number }} Review
 * @typedef {{ game: string, start: string, moves: string[], players: string[], payoffs: number[] | null,
 *   unclaimed?: boolean, opening_plies?: number, warnings?: string[], error?: string | null }} GameRecord
 */

/**
 * @typedef {{ marks?: string[], comments?: string[], marks_before?: string[], before?: string[], after?: string[],
 *   unplayable?: boolean }} Notes
 * @typedef {Notes & { parent: number, move: string }} FlatNode
 * @typedef {{ game: string, start: string, moves: string, nodes: FlatNode[] | null, players: string[],
 *   payoffs: number[] | null, tags: string[][], warnings?: string[], error?: string }} StudyGame
 * @typedef {{ games: number, wins: number, draws: number, losses: number, score: number | null }} Outcomes
 * @typedef {Outcomes & { name: string | null,
 *   moves: (Outcomes & { move: string, label: string, name: string | null })[] }} Exploration
 * @typedef {{ count: number, found: { index: number, ply: number, game?: StudyGame }[] }} Finds
 */

/**
 * @typedef {number | string} TraceScore
 * @typedef {{ moves: string[], wins: number[], selected: number, payoffs: number[] }} Simulation
 * @typedef {object} Trace
 * @property {string | null} move
 * @property {string} kind
 * @property {TraceScore[]} [window]
 * @property {TraceScore[][]} [ranges]
 * @property {TraceScore} [value]
 * @property {number} [omitted]
 * @property {Simulation[]} [simulations]
 * @property {Trace[]} children
 * @property {string | null} [label]
 * @property {number} [probability]
 * @property {string} [unvisited]
 */

/** @typedef {{ move: string, depth: number, nodes: number, last_depth_nodes: number, trace: Trace }} TracedSearch */

/**
 * @typedef {{ name: string, rank: number, games: number, wins: number, draws: number, score: number, rating: number,
 *   rating_low: number, rating_high: number, forfeits: number, against: number[][],
 *   faults: { cause: string, count: number, detail: string }[] }} Standing
 * @typedef {{ id: number, name: string, game: string, given: boolean, temporary: boolean, running: boolean,
 *   can_save: boolean }} ResultsFile
 * @typedef {ResultsFile & { games: number, planned: number | null, players: Standing[], seats: { name: string }[],
 *   conclusions: string[], warnings: string[], notes: string[] }} Standings
 * @typedef {{ number: number, players: string[], payoffs: number[], start: string, moves: string[],
 *   opening_plies: number, forfeit: { seat: number, cause: string } | null, adjudicated: boolean }} StoredGame
 * @typedef {{ opponent: string, score: number, score_low: number, score_high: number }} Trial
 * @typedef {{ games: number, trials?: Trial[] } & Record<string, unknown>} Checkpoint
 * @typedef {{ name: string, settings: Record<string, unknown>, log: Checkpoint[] }} Run
 */

/**
 * @typedef {{ name: string, title: string, position: string, board: boolean, players: string[], formats: string[],
 *   options: { name: string, values: string[], help: string }[] }} About
 * @typedef {{ games: About[], levels: number, players: string[], limits: Record<string, number>,
 *   results: ResultsFile[], runs: { id: number, name: string }[],
 *   game_files: { name: string, game: string, games: number }[] }} Catalogue
 */

/**
 * One of the page's views. It keeps its state while another is shown.
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(query: URLSearchParams) => Promise<void>} enter
 * @property {() => void} leave
 * @property {Record<string, () => void>} keys What each key does. A letter is in lower case, and `ctrl+z` is
 *   one with Ctrl or ⌘.
 * @property {(files: File[]) => Promise<void>} [openFiles] Takes the files that are dropped on the page.
 */

export {};
