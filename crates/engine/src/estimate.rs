//! What a deeper search would cost, going by the depths that were measured.

use plyforge_search::DepthRow;

/// The nodes and the time of one depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The depth asked about.
    pub depth: u32,
    /// The growth from one depth to the next.
    pub branching: f64,
    /// The nodes of that depth alone.
    pub nodes: f64,
    /// Their time, at the speed measured.
    pub seconds: f64,
}

impl Estimate {
    /// The projection to `depth` from the rows up to it, if there are at least two.
    pub fn from_rows<M>(rows: &[DepthRow<M>], depth: u32) -> Option<Estimate> {
        let rows = &rows[..rows.partition_point(|row| row.depth <= depth)];
        // Alpha-beta grows unevenly on odd and even depths, so the growth is taken over two.
        let (earlier, last) = (rows.get(rows.len().saturating_sub(3))?, rows.last()?);
        let steps = f64::from(last.depth - earlier.depth);
        let branching = (last.nodes as f64 / earlier.nodes.max(1) as f64).powf(1.0 / steps);
        // A search that has seen the end of every line is as large as it will get.
        let growth =
            if last.verdict.exact { 1.0 } else { branching.max(1.0).powi((depth - last.depth) as i32) };
        let (nodes, seconds) = ((last.nodes as f64 * growth).round(), last.seconds * growth);
        (steps > 0.0).then_some(Estimate { depth, branching, nodes, seconds })
    }
}
