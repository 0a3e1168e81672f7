//! All that the studio's page can ask for, beyond the calls of `mitama-reader`.

mod changes;
mod draft;
mod explore;
mod history;
mod news;
mod play;
mod settings;
mod ship;
mod team;
mod translate;
#[cfg(test)]
mod typescript;

use crate::book::Key;
use crate::session::Session;
use mitama_project::{
    Asset, Column, EndingProgress, Estimate, Found, HistoryEvent, Missing, Problem, Proof, Term,
    UnknownWord,
};
use mitama_reader::{Answer, Failure, Visit};

type Result<T> = std::result::Result<T, Failure>;

mitama_reader::calls! {
    host: Session;
    types: test;
    json {
        news::news(u64) -> news::News;
        news::flags(()) -> Vec<(Key, Problem)>;
        settings::start(settings::NewTranslation) -> ();
        settings::configure(settings::NewSettings) -> ();
        translate::preview(translate::Trial) -> translate::Tried;
        translate::save(translate::Revision) -> translate::Saved;
        changes::advice(translate::Known) -> changes::Advice;
        changes::propose(changes::Proposal) -> Vec<changes::Change>;
        changes::apply(changes::Changes) -> changes::Applied;
        draft::estimate(draft::DraftScope) -> Estimate;
        draft::draft(draft::DraftOrder) -> ();
        draft::close_draft(()) -> ();
        team::glossary(()) -> team::Glossary;
        team::save_term((Option<Term>, Option<Term>)) -> ();
        team::waive(team::Waiver) -> ();
        team::spelling(()) -> Vec<UnknownWord>;
        team::add_word(String) -> ();
        team::remove_word(String) -> ();
        team::approve(team::Approval) -> ();
        team::stages(()) -> team::Stages;
        team::endings(()) -> Vec<EndingProgress>;
        team::proofreading(Column) -> Vec<Proof>;
        history::history(translate::Known) -> Vec<HistoryEvent>;
        history::missing(()) -> Vec<Missing>;
        history::restore(history::Choice) -> changes::Applied;
        history::dismiss(history::Choice) -> ();
        play::visit(play::Goal) -> Visit;
        explore::find(explore::Search) -> Found;
        explore::graph(Option<String>) -> String;
        explore::script(String) -> explore::ScriptText;
        explore::mark_picture((String, bool)) -> ();
        explore::copy_picture(String) -> String;
        explore::check(()) -> explore::Checked;
        explore::assets(()) -> Vec<Asset>;
        ship::patch(()) -> ship::Outcome;
        ship::release(()) -> ship::Outcome;
    }
    media {
        explore::asset(explore::AssetVersion);
    }
}
