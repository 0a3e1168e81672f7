use super::{Stop, View};
use crate::console::{self, Output};
use mitama_vm::{
    CharacterAction, Decision, Effect, Event, EventKind, Place, Question, Route, Ruby, Slot,
};
use serde_json::{Value, json};
use std::io::{self, BufWriter, Stdout, Write};

/// A question is printed once it is answered. So a run that stops at one and the run that resumes
/// there print, between them, exactly what an unbroken run does.
pub(super) struct JsonView {
    out: BufWriter<Output<Stdout>>,
}

impl JsonView {
    pub fn new() -> Self {
        Self { out: console::output() }
    }

    fn print(&mut self, name: &str, place: Place<'_>, fields: Value) -> io::Result<()> {
        let mut object = json!({"event": name, "script": place.script, "line": place.line});
        if let (Value::Object(object), Value::Object(fields)) = (&mut object, fields) {
            object.extend(fields);
        }
        writeln!(self.out, "{object}")
    }
}

impl View for JsonView {
    fn event(&mut self, event: &Event<'_>) -> io::Result<()> {
        match event.kind {
            EventKind::Say(page) => {
                let mut fields = json!({"speaker": page.speaker, "text": page.text});
                if !page.ruby.is_empty() {
                    let ruby = |Ruby { base, reading, .. }: &Ruby| json!({"text": page.text[base.clone()], "reading": reading});
                    fields["ruby"] = page.ruby.iter().map(ruby).collect();
                }
                self.print("say", event.place, fields)
            }
            EventKind::Effect(effect) => {
                self.print(effect.name(), event.place, effect_fields(effect))
            }
            _ => Ok(()),
        }
    }

    fn decision(
        &mut self,
        place: Place<'_>,
        question: Option<Question<'_>>,
        decision: Decision,
    ) -> io::Result<()> {
        let (name, mut fields) = question.map_or(("ending", json!({})), question_fields);
        fields["decision"] = decision.to_string().into();
        self.print(name, place, fields)
    }

    fn stop(&mut self, place: Place<'_>, stop: &Stop<'_>, route: &Route) -> io::Result<()> {
        let mut fields = match stop {
            Stop::Ending => json!({"reason": "ending"}),
            Stop::Quit => json!({"reason": "quit"}),
            Stop::Budget(message) => json!({"reason": "budget", "message": message}),
            Stop::Error(message) => json!({"reason": "error", "message": message}),
            Stop::Question(question) => {
                let (kind, mut question) = question_fields(*question);
                question["kind"] = kind.into();
                json!({"reason": "question", "question": question})
            }
        };
        fields["route"] = route.to_string().into();
        self.print("end", place, fields)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn question_fields(question: Question<'_>) -> (&'static str, Value) {
    match question {
        Question::Menu(choices) => (
            "menu",
            json!({"options": choices.iter().map(|choice| &choice.text).collect::<Vec<_>>()}),
        ),
        Question::Roll { sides } => ("roll", json!({"sides": sides})),
        Question::Battle { background, party } => {
            ("battle", json!({"background": background, "party": party}))
        }
        _ => ("question", json!({})),
    }
}

fn effect_fields(effect: &Effect) -> Value {
    let letter = |slot| match slot {
        Slot::Left => "L",
        Slot::Right => "R",
        Slot::Centre => "C",
    };
    match effect {
        Effect::Image { name, slot } | Effect::Erase { name, slot } => {
            json!({"name": name, "slot": slot.map(letter)})
        }
        Effect::Transition(transition) => json!({"kind": transition.name()}),
        Effect::Music { track } => json!({"name": track}),
        Effect::Sound { name, reuse_channel } | Effect::Voice { name, reuse_channel } => {
            json!({"name": name, "reuse_channel": reuse_channel})
        }
        Effect::Wait { milliseconds } | Effect::Fade { milliseconds } => {
            json!({"milliseconds": milliseconds})
        }
        Effect::Shake { arguments } => json!({"args": arguments}),
        Effect::Title { text } => json!({"text": text}),
        Effect::Party { member, joins } => json!({"member": member, "joins": joins}),
        Effect::Map { on } => json!({"on": on}),
        Effect::Level { character, stat, value } => {
            json!({"character": character, "stat": stat, "value": value})
        }
        Effect::Character { action, argument } => {
            let action = match action {
                CharacterAction::Hide => "hide",
                CharacterAction::Move => "move",
                _ => "show",
            };
            json!({"action": action, "args": [argument]})
        }
        Effect::Video { name } => json!({"name": name}),
        Effect::Raw { name, arguments, bytes } if bytes.is_empty() => {
            json!({"name": name, "args": arguments})
        }
        Effect::Raw { name, arguments, bytes } => {
            json!({"name": name, "args": arguments, "hex": hex::encode(bytes)})
        }
        _ => json!({}),
    }
}
