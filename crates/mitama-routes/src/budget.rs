//! The budget counts work and not time, so that a verdict is the same on every machine.
//!
//! A unit is about one edge of a decision diagram, or one block run on plain values.

/// How many of the machine's steps cost one unit. Paying for them bounds the time that replaying a
/// route can take.
pub(crate) const OPS_PER_UNIT: usize = 16;

/// The budget ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exhausted;

pub(crate) type Limited<T> = Result<T, Exhausted>;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    granted: u64,
    spent: u64,
}

impl Budget {
    pub fn new(work: u64) -> Self {
        Self { granted: work, spent: 0 }
    }

    pub fn grant(&mut self, work: u64) {
        self.granted += work;
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Limited<()> {
        self.spent += work as u64;
        if self.spent <= self.granted { Ok(()) } else { Err(Exhausted) }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }
}
