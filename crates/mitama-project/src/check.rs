use crate::Code;
use crate::Error;
use crate::game::Game;
use mitama_game::Assets;
use mitama_routes::{Files, Finding, Report};
use mitama_vm::{AssetKind, Op};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashSet};

impl Game {
    pub fn check(&self, assets: &Assets) -> Result<Report, Error> {
        let mut notes = Vec::new();
        let mut files = self.files_to_check(assets, &mut notes);
        files.unreadable_scripts = self.engine.unreadable_scripts();
        let mut report = self.with_analysis(|analysis| mitama_routes::check(analysis, &files))?;
        let rests_on_proof =
            |finding: &Finding| matches!(finding.code, Code::Unreachable | Code::Trap);
        if report.findings.iter().any(rests_on_proof) {
            notes.extend(self.assumptions());
        }
        report.notes.splice(..0, notes);
        Ok(report)
    }

    pub fn assumptions(&self) -> Option<String> {
        let assumptions: Vec<&str> = self.program().assumptions().collect();
        (!assumptions.is_empty()).then(|| {
            format!(
                "proofs of unreachability here assume that:\n  - {}",
                assumptions.join("\n  - ")
            )
        })
    }

    fn files_to_check(&self, assets: &Assets, notes: &mut Vec<String>) -> Files {
        let used: BTreeSet<AssetKind> =
            self.program().ops().iter().filter_map(Op::asset).map(|(kind, _)| kind).collect();
        if !assets.is_routed() {
            let game = self.engine.title();
            let note = format!("assets are not checked: nobody knows how {game} finds them");
            notes.extend((!used.is_empty()).then_some(note));
            return Files::default();
        }
        let absence = |&kind: &AssetKind| {
            Some(format!("{kind} (no {})", assets.absent_archives(kind)?.join(" or ")))
        };
        let skipped: Vec<String> = used.iter().filter_map(absence).collect();
        if !skipped.is_empty() {
            let kinds = skipped.join("; ");
            notes.push(format!(
                "these references are not checked, as their archives are absent: {kinds}"
            ));
        }
        let present = used.into_iter().filter(|&kind| assets.absent_archives(kind).is_none());
        let named = HashSet::<_>::from_iter(self.program().ops().iter().filter_map(Op::asset));
        let misnamed = |(kind, name): (AssetKind, &str)| {
            let [real, named] = assets.misnamed(assets.find(kind, name)?)?;
            Some(((kind, name.into()), format!("is {real}, but the game reads it as {named}")))
        };
        let mut files = Files::default();
        files.assets = present.map(|kind| (kind, assets.names(kind))).collect();
        files.unreadable_assets = named.into_par_iter().filter_map(misnamed).collect();
        files
    }
}
