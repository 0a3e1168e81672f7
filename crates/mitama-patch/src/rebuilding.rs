//! Turns deltas back into changes, given the game's files.

use crate::bases::{Bases, bases_in, bases_of};
use crate::hash::Hash;
use crate::loans::Lenders;
use crate::manifest::{Base, Delta, Recipe, Target};
use crate::package::set_encrypted;
use crate::rules::{Kind, check_content};
use crate::{Change, Error, Package, delta};
use mitama_cp932::names::identity;
use mitama_files::{File, Listing};
use mitama_pack::{Archive, Edits};
use std::borrow::Cow;
use std::collections::HashSet;

impl Package {
    /// Gives back the change that was [added](Self::add) for each file of an untouched game. Nothing is
    /// written. Of an archive of over 16 MiB, only the entries that the changes start from are read and
    /// compared.
    ///
    /// An item is an error if the game lacks a file, or the patch is not for it, or is damaged.
    pub fn changes_to(
        &self,
        game: &Listing,
    ) -> impl Iterator<Item = Result<(File, Change), Error>> {
        let lenders = self.lenders_in(game);
        self.manifest.files.iter().map(move |target| {
            let missing =
                || Error::Missing { folder: "the folder".into(), name: target.name.clone() };
            let original = target.empty_original().or_else(|| game.get(&target.name).cloned());
            let original = &original.ok_or_else(missing)?;
            let fits = match self.captions.bases.get(&target.name) {
                Some(&bases) => bases_of(original, &target.change).ok() == Some(Some(bases)),
                None => Hash::of(original)? == target.sha256,
            };
            if !fits {
                return Err(Error::OtherEdition { path: original.name().as_ref().into() });
            }
            Ok((original.clone(), self.rebuild(target, original, &lenders)?))
        })
    }

    pub(crate) fn lenders_in<'g>(&self, game: &'g Listing) -> Lenders<'g> {
        let needed = HashSet::<_>::from_iter(self.lenders().into_iter().map(identity));
        Lenders::new(game, |name| needed.contains(&identity(name)))
    }

    pub(crate) fn rebuild(
        &self,
        target: &Target,
        original: &File,
        lenders: &Lenders<'_>,
    ) -> Result<Change, Error> {
        let name = &target.name;
        let load = |name: &str, base: Cow<'_, [u8]>, delta: &Delta| {
            self.decode(name, &lenders.extend(base, &delta.loans)?, delta)
        };
        match &target.change {
            Recipe::Whole(delta) if Kind::of(name)? == Kind::Scenario => {
                let (old, was_encrypted) = set_encrypted(name, &original.read()?, false)?;
                let new = load(name, old.into(), delta)?;
                Ok(Change::Bytes(set_encrypted(name, &new, was_encrypted)?.0))
            }
            Recipe::Whole(delta) => load(name, original.read()?.into(), delta).map(Change::Bytes),
            Recipe::New(delta) => load(name, Cow::default(), delta).map(Change::New),
            Recipe::Entries { replaced, added } => {
                let archive = Archive::open(original.clone())?;
                let mut edits = Edits::default();
                let bases =
                    Bases::new(&archive, bases_in(replaced, added).any(|base| base == Base::Text))?;
                for (&index, delta) in replaced {
                    let old = bases.bytes(&delta.base_or_usual(Some(index), ""))?;
                    edits.replaced.insert(index, load(name, old, delta)?);
                }
                for (path, delta) in added {
                    let old = bases.bytes(&delta.base_or_usual(None, path))?;
                    edits.added.push((path.clone(), load(path, old, delta)?));
                }
                Ok(Change::Edits(edits))
            }
        }
    }

    fn decode(&self, name: &str, old: &[u8], delta: &Delta) -> Result<Vec<u8>, Error> {
        let steps = self.data.get(delta.steps.clone());
        let new = steps.and_then(|steps| delta::decode(old, steps, delta.size as usize));
        let new =
            new.ok_or_else(|| Error::damaged(format_args!("a change does not fit {name:?}")))?;
        check_content(name, &new)?;
        Ok(new)
    }
}
