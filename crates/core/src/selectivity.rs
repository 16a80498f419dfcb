//! Which lines the tuned search looks at more or less deeply than the others.

use crate::{Result, Spec};

/// Declares each field with its default and its largest value, and makes an option of the same name.
macro_rules! selectivity {
    ($($(#[$doc:meta])+ $name:ident = $default:literal, at most $most:literal;)+) => {
        /// The steps of the tuned search that suit a game, with their margins. A step whose number is 0 is left out.
        ///
        /// Margins are in the evaluation's unit, and reductions in plies. Each field is also an option of `alphabeta`
        /// and `best`, so `plyforge tune` can fit it. Give the fields that you want, and take the others from
        /// `Selectivity::default()`, as more may come.
        ///
        /// ```
        /// # use plyforge_core::Selectivity;
        /// let selectivity = Selectivity { aspiration: 0.25, futility: 1.0, ..Selectivity::default() };
        /// assert_eq!(selectivity.null_move, 0.0);
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Selectivity {
            $($(#[$doc])+ pub $name: f32,)+
        }

        impl Default for Selectivity {
            fn default() -> Selectivity {
                Selectivity { $($name: $default,)+ }
            }
        }

        impl Selectivity {
            /// The same, with the changes that a spec's options ask for. It takes those options.
            #[doc(hidden)]
            pub fn with_options(mut self, spec: &mut Spec) -> Result<Selectivity> {
                $(self.$name = spec.real(stringify!($name), 0.0..=$most)?.map_or(self.$name, |it| it as f32);)+
                Ok(self)
            }
        }
    };
}

selectivity! {
    /// A depth is first searched within this margin of the last depth's score (an aspiration window).
    aspiration = 0.0, at most 1e6;
    /// A node is cut off if its evaluation beats the window by this much for each ply (reverse futility pruning).
    reverse_futility = 0.0, at most 1e6;
    /// A node is cut off if it holds even after a [null move](crate::Hints::null_move). That search is reduced by this
    /// much, and by a ply for every three of depth.
    null_move = 0.0, at most 20.0;
    /// Each such lead of the evaluation over the window reduces the null move by one more ply, up to three.
    null_move_lead = 0.0, at most 1e6;
    /// The factor for the game's [margins of ProbCut](crate::Hints::cut_margin).
    probcut = 1.0, at most 100.0;
    /// Quiet moves are skipped if the evaluation misses the window by this much for each ply (futility pruning).
    futility = 0.0, at most 1e6;
    /// Quiet moves are skipped after this many times `3 + depth * depth` moves (late move pruning).
    late_moves = 0.0, at most 100.0;
    /// A move is skipped if it [loses this much](crate::Hints::exchange_loss) for each ply.
    exchange = 0.0, at most 1e6;
    /// The least reduction of a late [quiet move](crate::Hints::may_reduce).
    reduction = 1.0, at most 20.0;
    /// What the product of the logarithms, to base 2, of the depth and of the move's number adds to that.
    reduction_growth = 0.21, at most 20.0;
    /// What a node adds to the reduction if it is expected to be cut off.
    reduction_cut = 0.0, at most 20.0;
    /// What a node adds if its evaluation is no better than it was two plies before.
    reduction_worsening = 0.0, at most 20.0;
    /// What a move takes off for each of its histories that is as good as can be, and adds for each as bad.
    reduction_history = 0.0, at most 20.0;
    /// What a move takes off if it gives check or forces a capture.
    reduction_forcing = 0.0, at most 20.0;
    /// The depth that a reduction leaves after the move, at least.
    reduction_floor = 0.0, at most 20.0;
    /// From this depth on, a node without a move from the table loses a ply (internal iterative reduction).
    internal_reduction = 0.0, at most 200.0;
    /// The table's move gains a ply if it beats all others by this much for each ply (a singular extension).
    singular = 0.0, at most 1e6;
    /// The least depth at which that is tested.
    singular_depth = 7.0, at most 200.0;
    /// If this is not 0, a [forced](crate::Horizon::Forced) node costs no depth even if it has several moves.
    forced_extension = 0.0, at most 1.0;
    /// The weight in the move order of how a move has fared after the last two moves (continuation history).
    continuation = 0.0, at most 100.0;
    /// The kilobytes in which each thread remembers evaluations.
    evaluation_cache = 0.0, at most 65536.0;
}
