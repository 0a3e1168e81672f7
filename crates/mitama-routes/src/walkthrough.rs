use mitama_vm::{Decision, Error, Machine, Program, Route};

/// A way to some place in the game, which the machine has played through.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Walkthrough {
    /// The index of the script to start at.
    pub start: usize,
    /// The decisions, in order.
    pub turns: Vec<Turn>,
}

/// One decision of a [`Walkthrough`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// The address of the question, or of the ending.
    pub address: usize,
    /// The answer.
    pub decision: Decision,
    /// `false` for a roll or a battle that may come out any way.
    pub matters: bool,
}

impl Walkthrough {
    /// The decisions alone.
    pub fn route(&self) -> Route {
        Route(self.turns.iter().map(|turn| turn.decision).collect())
    }

    /// Whether the machine, given all the decisions, comes to `address`.
    pub(crate) fn leads_to(&self, program: &Program, address: usize) -> bool {
        self.replay(program, Some(address)) == Ok(true)
    }

    /// The error that the machine ends in, if any.
    pub(crate) fn fault(&self, program: &Program) -> Option<Error> {
        self.replay(program, None).err()
    }

    fn replay(&self, program: &Program, goal: Option<usize>) -> Result<bool, Error> {
        let (mut machine, mut turns) = (Machine::new(program, self.start), self.turns.iter());
        while turns.len() > 0 || Some(machine.address()) != goal {
            if machine.question().is_none() && !machine.is_at_end() {
                machine.step()?;
                continue;
            }
            let Some(turn) = turns.next().filter(|turn| turn.address == machine.address()) else {
                return Ok(false);
            };
            machine.answer(turn.decision)?;
            machine.set_budget(Machine::default_budget(program));
        }
        Ok(true)
    }
}
