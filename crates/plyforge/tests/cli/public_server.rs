//! A server that other machines can reach shows nothing of a bot's output, and none of its owner's paths.

use std::fs;
use std::io::Read;

use serde_json::{Value, json};

use crate::served::Served;
use crate::work_folder::WorkFolder;

const GREETS: &str = "import sys\ninput()\nprint('{\"protocol\": 1}')\ninput()\n";
/// The server takes this spelling of loopback for a public address, so no test opens a port to the network.
const PUBLIC: &str = "--host ::ffff:127.0.0.1";

/// Bots that fail in each way that quotes them, in a folder that is as secret as their source.
fn class() -> WorkFolder {
    let work = WorkFolder::new();
    work.write("secret/crashes.py", &format!("{GREETS}secret_trick = secret_weight\n"));
    work.write("secret/babbles.py", &format!("{GREETS}print('secret weights')\ninput()\n"));
    work.write("secret/cheats.py", &format!("{GREETS}print('{{\"move\": \"secret\"}}')\ninput()\n"));
    work.write("secret/broken.py", "raise ValueError('secret')\n");
    work
}

/// The status and every line of an answer.
fn whole(server: &Served, route: &str, body: Value) -> (u16, String) {
    let body = if body.is_null() { String::new() } else { body.to_string() };
    let (status, mut answer) = server.begin(route, body.as_bytes());
    let mut text = String::new();
    answer.read_to_string(&mut text).unwrap();
    (status, text)
}

/// Asks both servers, of which only the owner's may tell a secret, and gives the last line of the public answer.
fn compare([own, public]: &[Served; 2], route: &str, body: Value) -> Value {
    let (own_status, told) = whole(own, route, body.clone());
    assert!(told.contains("secret"), "{route} {body}: {told}");
    let (status, shown) = whole(public, route, body.clone());
    assert!(!shown.contains("secret"), "{route} {body}: {shown}");
    assert_eq!(status, own_status, "{route} {body}: {shown}");
    serde_json::from_str(shown.lines().last().unwrap()).unwrap()
}

fn servers(work: &WorkFolder, options: &str) -> [Served; 2] {
    [Served::new(work, options), Served::new(work, &format!("{options} {PUBLIC}"))]
}

#[test]
fn the_public_is_told_only_the_cause_of_a_forfeit() {
    let work = class();
    let servers = servers(&work, "--bots secret/*.py");
    let bots = [("crashes", "crash"), ("babbles", "rubbish"), ("cheats", "illegal"), ("broken", "crash")];
    for ((bot, cause), id) in bots.into_iter().zip(1..) {
        let plan = json!({ "game": "connect4", "players": [bot, "random"], "games": 2 });
        for standings in
            [compare(&servers, "tournament", plan), compare(&servers, &format!("results/{id}"), Value::Null)]
        {
            let fault = &standings["players"][0]["faults"][0];
            assert_eq!(
                json!([fault["cause"], fault["count"], fault["detail"], fault["errors"]]),
                json!([cause, 2, "", ""])
            );
        }
        let games = compare(&servers, &format!("results/{id}/games"), Value::Null);
        let forfeit = &games["games"][0]["forfeit"];
        assert_eq!(json!([forfeit["cause"], forfeit["detail"], forfeit["errors"]]), json!([cause, "", ""]));
        for route in ["move", "trace"] {
            let refusal = compare(&servers, route, json!({ "game": "connect4", "player": bot }));
            assert!(refusal["error"].as_str().unwrap().contains(&format!("the bot '{bot}' failed")));
        }
    }
    let over = json!({ "game": "connect4", "position": "1212121", "player": "crashes" });
    assert!(servers[1].refusal("move", over).contains("the game is over"));
}

#[test]
fn the_public_sees_the_names_of_files_and_not_their_folders() {
    let work = WorkFolder::new();
    let [a, b] = ["a", "b"].map(|folder| {
        work.write(&format!("secret/{folder}/w.txt"), "two = 3\n");
        format!("greedy:eval=lines,file=secret/{folder}/w.txt")
    });
    work.answer(&format!("match connect4 {a} {b} --games 4 --db cup.db"));
    work.write("run/settings.toml", &format!("against = \"{b}\"\nopponents = [\"{a}\", \"random\"]\n"));
    work.write("run/log.jsonl", &json!({ "trials": [{ "opponent": a }] }).to_string());
    let servers = servers(&work, &format!("--player {a} --player {b} --db cup.db --run run"));
    let names = ["greedy:eval=lines,file=w.txt", "greedy:eval=lines,file=w.txt (2)"];

    assert_eq!(compare(&servers, "catalogue", Value::Null)["players"], json!(names));
    let played =
        compare(&servers, "tournament", json!({ "game": "connect4", "players": [a, b], "games": 2 }));
    for standings in [played, compare(&servers, "results/1", Value::Null)] {
        assert_eq!([0, 1].map(|index| &standings["players"][index]["name"]), names);
    }
    compare(&servers, "results/1/games", Value::Null);
    let games = servers[1].ask(&format!("results/1/games?player={}", names[0]), Value::Null);
    assert_eq!(games["games"].as_array().unwrap().len(), 4);
    assert!(servers[1].ask("move", json!({ "game": "connect4", "player": names[1] }))["move"].is_string());
    let run = compare(&servers, "runs/1", Value::Null);
    assert_eq!(run["settings"], json!({ "against": names[1], "opponents": [names[0], "random"] }));
    assert_eq!(run["log"][0]["trials"][0]["opponent"], names[0]);
}

#[test]
fn the_public_is_not_told_where_a_missing_file_was() {
    let work = class();
    work.write("secret/w.txt", "two = 3\n");
    work.write("secret/run/settings.toml", "");
    work.answer("match connect4 random greedy --games 2 --db secret/cup.db");
    let players = "--player greedy:eval=lines,file=secret/w.txt,name=mine --bots secret/*.py";
    let servers = servers(&work, &format!("{players} --db secret/cup.db --run secret/run"));
    fs::remove_dir_all(work.path("secret")).unwrap();
    for route in ["results/1", "results/1/games", "runs/1"] {
        assert!(compare(&servers, route, Value::Null)["error"].is_string());
    }
    for player in ["mine", "crashes"] {
        let body = json!({ "game": "connect4", "player": player, "players": [player, "random"] });
        assert!(compare(&servers, "move", body.clone())["error"].is_string());
        assert!(!whole(&servers[1], "tournament", body).1.contains("secret"));
    }
    let plan = json!({ "game": "connect4", "players": ["mine", "random"] });
    assert!(compare(&servers, "tournament", plan)["error"].is_string());
    let typo = json!({ "game": "connect4", "players": ["random", "random:depth=1"] });
    assert!(servers[1].refusal("tournament", typo).contains("unknown option 'depth'"));
}
