use mitama_vm::{Decision, Error, Machine, Program, Route};

/// A way to some place in the game, which the machine has played through.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Walkthrough {
    /// The index of the script to start at.
    pub start: usize,
    /// The decisions, in order.
    pub turns: Vec<Turn>,
    /// The [step budget](Machine::set_budget) to play it with, if it runs so long between two
    /// decisions that the machine's usual budget would stop it.
    pub max_steps: Option<u64>,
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
    /// `longest_stretch` is the most steps that the machine takes between two of the turns.
    pub(crate) fn new(
        program: &Program,
        start: usize,
        turns: Vec<Turn>,
        longest_stretch: u64,
    ) -> Self {
        let usual = Machine::default_budget(program);
        Self {
            start,
            turns,
            max_steps: (longest_stretch >= usual).then(|| longest_stretch + usual),
        }
    }

    /// The decisions alone.
    pub fn route(&self) -> Route {
        Route(self.turns.iter().map(|turn| turn.decision).collect())
    }

    /// The machine once it has taken all the decisions and then come to `address`, if it does.
    pub fn play_to<'p>(&self, program: &'p Program, address: usize) -> Option<Machine<'p>> {
        self.replay(program, Some(address)).ok().flatten()
    }

    pub(crate) fn leads_to(&self, program: &Program, address: usize) -> bool {
        self.play_to(program, address).is_some()
    }

    /// The error that the machine ends in, if any.
    pub(crate) fn fault(&self, program: &Program) -> Option<Error> {
        self.replay(program, None).err()
    }

    fn replay<'p>(
        &self,
        program: &'p Program,
        goal: Option<usize>,
    ) -> Result<Option<Machine<'p>>, Error> {
        let budget = self.max_steps.unwrap_or(Machine::default_budget(program));
        let mut turns = self.turns.iter();
        let mut machine = Machine::new(program, self.start);
        machine.set_budget(budget);
        while turns.len() > 0 || Some(machine.address()) != goal {
            if machine.question().is_none() && !machine.is_at_end() {
                machine.step()?;
                continue;
            }
            let Some(turn) = turns.next().filter(|turn| turn.address == machine.address()) else {
                return Ok(None);
            };
            machine.answer(turn.decision)?;
            machine.set_budget(budget);
        }
        Ok(Some(machine))
    }
}
