//! Positions as players share them.

mod base64;
pub(crate) mod match_id;
pub(crate) mod position_id;
pub(crate) mod xgid;
