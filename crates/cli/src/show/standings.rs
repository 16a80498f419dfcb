//! Standings in the terminal.

use plyforge_arena::Standings;
use plyforge_arena::report::{self, Cell, TABLES, Table};
use plyforge_core::printable;

use super::table::table;
use crate::console::Console;

/// Prints the standings with these tables, and warns of what may mislead.
pub fn print(console: &Console, standings: &Standings, tables: &[&str]) -> anyhow::Result<()> {
    let as_text = || {
        let tables =
            TABLES.iter().filter(|(name, _)| tables.contains(name)).map(|(_, build)| build(standings));
        let sentences: Vec<String> =
            report::conclusions(standings).iter().map(|line| printable(line)).collect();
        tables.filter(|table| table.rows.len() > 1).map(|table| text(&table) + "\n\n").collect::<String>()
            + &sentences.join("\n")
    };
    console.answer(standings, as_text)?;
    report::warnings(standings).iter().for_each(|warning| console.warn(warning));
    Ok(())
}

/// A table under its title. A column that is empty in every row is left out.
pub fn text(Table { title, rows }: &Table) -> String {
    let is_used = |column: &usize| rows[1..].iter().any(|row| !row[*column].text().is_empty());
    let columns: Vec<usize> = (0..rows[0].len()).filter(is_used).collect();
    let side =
        |&column: &usize| if matches!(rows[rows.len() - 1][column], Cell::Number(_)) { '>' } else { '<' };
    let cells = |row: &Vec<Cell>| columns.iter().map(|&column| row[column].text().to_owned()).collect();
    format!("{title}\n{}", table(&columns.iter().map(side).collect::<String>(), rows.iter().map(cells)))
}
