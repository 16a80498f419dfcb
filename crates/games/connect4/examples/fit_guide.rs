//! Makes the guide that orders the solver's moves: `cargo run --release -p plyforge-connect4 --example fit_guide FILE`.

const SEED: u64 = 1;
const ROUNDS: u32 = 20;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name the file to write")?;
    let report = |[cut, with, without]: [f32; 3]| {
        eprintln!(
            "errors: {cut:.3} in the chance of a cut, {with:.2} bits of work with one, {without:.2} without"
        );
    };
    Ok(plyforge_files::Draft::replace(path.as_ref(), plyforge_connect4::fit_guide(SEED, ROUNDS, report)?)?)
}
