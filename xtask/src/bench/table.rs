//! Figures held against their targets, as rows of a Markdown table.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

pub const HEADING: &str = "| Work | fatlens | Peer | Ratio | Target | Result |\n|---|--:|---|--:|---|---|";
pub const MEGABYTE: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub enum Figure {
    Time(Duration),
    Bytes(u64),
}

pub enum Target {
    TimesAsFast(f64, Peer),
    AtMostTimes(f64, Peer),
    Under(Figure),
    /// The figure is only for the record.
    None,
}

pub struct Peer {
    name: &'static str,
    figure: Figure,
}

pub struct Row {
    work: String,
    figure: Figure,
    target: Target,
}

impl Peer {
    pub fn new(name: &'static str, figure: impl Into<Figure>) -> Self {
        Self { name, figure: figure.into() }
    }
}

impl Row {
    pub fn new(work: impl Into<String>, figure: impl Into<Figure>, target: Target) -> Self {
        Self { work: work.into(), figure: figure.into(), target }
    }
}

impl From<Duration> for Figure {
    fn from(time: Duration) -> Self {
        Self::Time(time)
    }
}

impl Figure {
    pub fn over(self, other: Self) -> f64 {
        self.amount() / other.amount()
    }

    fn amount(self) -> f64 {
        match self {
            Self::Time(time) => time.as_secs_f64(),
            Self::Bytes(bytes) => bytes as f64,
        }
    }
}

impl Display for Figure {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Time(time) if time.as_secs() == 0 => write!(out, "{} ms", time.as_millis()),
            Self::Time(time) => write!(out, "{:.2} s", time.as_secs_f64()),
            Self::Bytes(bytes) if bytes < 10 * MEGABYTE => write!(out, "{:.2} MB", bytes as f64 / MEGABYTE as f64),
            Self::Bytes(bytes) => write!(out, "{} MB", bytes / MEGABYTE),
        }
    }
}

impl Display for Peer {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.name, self.figure)
    }
}

impl Display for Row {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let result = |is_met| if is_met { "met" } else { "**missed**" };
        write!(out, "| {} | {} | ", self.work, self.figure)?;
        match &self.target {
            Target::TimesAsFast(least, peer) => {
                let ratio = peer.figure.over(self.figure);
                write!(out, "{peer} | {ratio:.2}× as fast | {least}× as fast | {} |", result(ratio >= *least))
            }
            Target::AtMostTimes(most, peer) => {
                let ratio = self.figure.over(peer.figure);
                write!(out, "{peer} | {ratio:.2}× | at most {most:.2}× | {} |", result(ratio <= *most))
            }
            Target::Under(limit) => write!(out, "| | under {limit} | {} |", result(self.figure.over(*limit) < 1.0)),
            Target::None => write!(out, "| | | |"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_target_can_be_met_and_missed() {
        let seconds = Duration::from_secs;
        let is_met = |target| Row::new("work", seconds(2), target).to_string().ends_with("| met |");
        let peer = |time| Peer::new("peer", seconds(time));
        assert_eq!([6, 5].map(|time| is_met(Target::TimesAsFast(3.0, peer(time)))), [true, false]);
        assert_eq!([4, 3].map(|time| is_met(Target::AtMostTimes(0.5, peer(time)))), [true, false]);
        assert_eq!([3, 2].map(|time| is_met(Target::Under(seconds(time).into()))), [true, false]);
    }
}
