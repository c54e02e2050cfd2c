//! Exact amounts of time.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};
use std::str::FromStr;

use num_rational::Ratio;

/// A rational number of time units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(Ratio<i128>);

impl Time {
    /// No time.
    pub const ZERO: Self = Self(Ratio::new_raw(0, 1));

    /// `numerator / denominator`, or `None` if the denominator is not positive.
    pub fn fraction(numerator: i128, denominator: i128) -> Option<Self> {
        (denominator > 0).then(|| Self(Ratio::new(numerator, denominator)))
    }

    /// The numerator in lowest terms.
    pub fn numerator(self) -> i128 {
        *self.0.numer()
    }

    /// The denominator in lowest terms, which is positive.
    pub fn denominator(self) -> i128 {
        *self.0.denom()
    }
}

impl From<i64> for Time {
    fn from(units: i64) -> Self {
        Self(Ratio::from_integer(units.into()))
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Time {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Sum for Time {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self::ZERO, Add::add)
    }
}

/// A text that is no amount of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a time such as 3, 7/2 or 0.25")]
#[non_exhaustive]
pub struct InvalidTime;

/// Reads `3`, `7/2` or `0.25`, where numerator and denominator fit 64 bits.
impl FromStr for Time {
    type Err = InvalidTime;

    fn from_str(text: &str) -> Result<Self, InvalidTime> {
        let (numerator, denominator) = match text.split_once('.') {
            Some((whole, digits)) => (format!("{whole}{digits}"), format!("1{}", "0".repeat(digits.len()))),
            None => text.split_once('/').map_or((text.into(), "1".into()), |(a, b)| (a.into(), b.into())),
        };
        let number = |digits: String| digits.parse::<i64>().map(i128::from).map_err(|_| InvalidTime);
        let is_signed_within = text.contains(".-") || text.contains(".+");
        Self::fraction(number(numerator)?, number(denominator)?)
            .filter(|_| !is_signed_within)
            .ok_or(InvalidTime)
    }
}

/// Writes `3` or `7/2`.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
