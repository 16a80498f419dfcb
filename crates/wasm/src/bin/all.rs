//! The program for requests that may be about any game, such as reading a file.
#![no_main]

plyforge_wasm::program!(
    plyforge_tictactoe,
    plyforge_connect4,
    plyforge_othello,
    plyforge_draughts,
    plyforge_kimble,
    plyforge_backgammon,
    plyforge_chess,
    plyforge_tree; &[plyforge_routes::FILE_ROUTES, &[plyforge_wasm::BENCH]].concat());
