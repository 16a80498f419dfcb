//! The page's routes as WebAssembly. `web/site/program.js` is the other side.
//!
//! Each game has a program of its own, so that a visitor downloads only what is played. A program exports `answer`,
//! which reads the files `route`, `query` and `body`, and sends back JSON.
#![cfg(target_family = "wasm")]
#![allow(unsafe_code)]

use std::sync::Once;
use std::time::Duration;

use plyforge_api::Context;
use plyforge_core::{About, Error, InputError, browser};
use plyforge_plugin::Open;
use plyforge_routes::{Call, GAME_ROUTES, Host, Route, Work};
use plyforge_search::{Watch, memory};
use serde_json::{Value, json};

/// A player has up to three tables or trees, and two players may think at once, on a phone.
const MEGABYTES_FOR_A_TABLE: usize = 8;

#[link(wasm_import_module = "plyforge")]
unsafe extern "C" {
    /// Gives the page a line of JSON. The status is HTTP's, or 0 for a line of progress.
    fn send_json(status: u32, json: *const u8, length: usize);
    safe fn allow_seconds(seconds: f64);
    /// Whether those seconds have passed, or the page no longer wants the answer.
    safe fn should_stop() -> bool;
}

fn send(status: u32, json: &str) {
    // SAFETY: the page reads only these bytes.
    unsafe { send_json(status, json.as_ptr(), json.len()) }
}

fn send_error(status: u32, message: &str) {
    send(status, &json!({ "error": message }).to_string());
}

/// A browser has no players or files of its own.
struct Browser;

impl Host for Browser {}

fn text(name: &str) -> String {
    String::from_utf8_lossy(&browser::file(name).unwrap_or_default()).into_owned()
}

/// `plyforge bench`, for comparing a browser with the command.
pub const BENCH: Route = Route {
    path: "bench",
    work: Work::Short,
    answer: |call| {
        // Its signature depends on the tables' sizes.
        memory::limit_each_table(usize::MAX);
        Ok(json!(plyforge_api::bench::bench(&Context::new(call.watch, drop))?).to_string())
    },
};

fn respond(more_routes: &[Route]) -> Result<String, Error> {
    let (path, watch) = (text("route"), &Watch::polling(|| should_stop()));
    memory::limit_each_table(MEGABYTES_FOR_A_TABLE);
    let route = GAME_ROUTES.iter().chain(more_routes).find(|route| route.path == path);
    let route = route.ok_or_else(|| InputError::new("this needs plyforge serve"))?;
    let body = browser::file("body").unwrap_or_default();
    let time = match route.work {
        Work::Short => Duration::MAX,
        Work::Move(time) | Work::Job(time) => time(&Browser, &body)?,
    };
    allow_seconds(time.as_secs_f64());
    let send_line = &|line: Value| send(0, &line.to_string());
    (route.answer)(&Call { host: &Browser, query: &text("query"), body: body.into(), watch, send_line })
}

/// Answers the page's request, in a program that has these games, and these routes beside those of a game.
pub fn answer(games: &[(About, Open)], more_routes: &[Route]) {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        std::panic::set_hook(Box::new(|panic| send_error(500, &format!("plyforge {panic}"))));
        for &(about, open) in games {
            plyforge_registry::register(about, open).expect("our own games register");
        }
    });
    match respond(more_routes) {
        Ok(json) => send(200, &json),
        Err(Error::Input(error)) => send_error(400, &error.to_string()),
        Err(Error::Failed(message)) => send_error(500, &message),
    }
}

/// Makes a program of the games in these crates.
#[macro_export]
macro_rules! program {
    ($($game:ident),+; $more_routes:expr) => {
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        extern "C" fn answer() {
            $crate::answer(&[$(($game::ABOUT, $game::open)),+], $more_routes);
        }
    };
}
