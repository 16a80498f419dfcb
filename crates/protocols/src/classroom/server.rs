//! Being a classroom bot, in either form. Our name has been said already.

use plyforge_core::{Result, bail, ensure, quoted};
use plyforge_files::text::Lines;
use plyforge_search::Request;

use crate::host::{Host, Say, resize};

pub(crate) fn serve(host: &mut dyn Host, input: Lines, say: Say) -> Result<()> {
    let mut lines = input.filter(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()));
    let Some(greeting) = lines.next().transpose()? else { return Ok(()) };
    let mut fields = greeting.split(',').map(str::trim);
    let side = match fields.next() {
        Some("1") => 'X',
        Some("2") => 'O',
        _ => bail!("expected the colour, 1 or 2, not {}", quoted(&greeting)),
    };
    let mut request = Request::default();
    request.depth = fields.next().and_then(|limit| limit.parse().ok());

    while let Some(status) = lines.next().transpose()?.filter(|status| !status.trim().starts_with("FINAL")) {
        ensure!(status.trim().starts_with("SCORE"), "expected SCORE or FINAL, not {}", quoted(&status));
        let Some(board) = lines.next().transpose()? else { break };
        let square =
            |digit: char| digit.to_digit(10).map(|number| "-XO".chars().nth(number as usize).unwrap_or('?'));
        let squares: String = board.chars().filter_map(square).collect();
        resize(host, squares.len().isqrt())?;
        let best = host.choose(&host.position(&format!("{squares} {side}"))?, &request)?.best;
        let &[column, row] = best.as_bytes() else {
            bail!("there is no move to make on this board");
        };
        say(&format!("{} {}", column - b'a', row - b'1'));
    }
    Ok(())
}
