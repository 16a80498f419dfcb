//! What a deeper search would cost, going by the depths that were measured.

use plyforge_search::DepthRow;
use serde::Serialize;

/// The nodes and the time of one depth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Projection {
    /// The depth asked about.
    pub depth: u32,
    /// The growth from one depth to the next.
    pub branching: f64,
    /// The nodes of that depth alone.
    pub nodes: f64,
    /// Their time, at the speed measured.
    pub seconds: f64,
}

impl Projection {
    /// The projection to `depth` from the rows up to it, if there are at least two.
    pub fn from_rows<M>(rows: &[DepthRow<M>], depth: u32) -> Option<Projection> {
        let rows = &rows[..rows.partition_point(|row| row.depth <= depth)];
        // Alpha-beta grows unevenly on odd and even depths, so the growth is taken over two.
        let (earlier, last) = (rows.get(rows.len().saturating_sub(3))?, rows.last()?);
        let steps = f64::from(last.depth - earlier.depth);
        let branching = (last.nodes as f64 / earlier.nodes.max(1) as f64).powf(1.0 / steps);
        // A search that has seen the end of every line is as large as it will get.
        let growth =
            if last.verdict.exact { 1.0 } else { branching.max(1.0).powi((depth - last.depth) as i32) };
        let (nodes, seconds) = ((last.nodes as f64 * growth).round(), last.seconds * growth);
        (steps > 0.0).then_some(Projection { depth, branching, nodes, seconds })
    }
}

#[cfg(test)]
mod tests {
    use plyforge_registry::AnyGame;
    use plyforge_search::Request;

    use super::*;

    #[test]
    fn minimax_on_connect_four_is_projected_to_grow_sevenfold() {
        let (game, mut request) = (AnyGame::new("connect4").unwrap(), Request::default());
        request.explain = true;
        let rows = game.player("minimax:depth=5").unwrap().choose(&game.start(), &request).unwrap().depths;
        let true_nodes = (0..=6).map(|depth| 7f64.powi(depth)).sum::<f64>();
        assert!((Projection::from_rows(&rows, 6).unwrap().nodes / true_nodes - 1.0).abs() < 0.01);
        assert_eq!(Projection::from_rows(&rows, 3).unwrap().nodes, 400.0);
        assert_eq!(Projection::from_rows(&rows[..1], 9), None);
    }
}
