use crate::suggest::nearest;
use mitama_vm::{Program, SourceKind};

/// Why a target names nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages cover the fields")]
pub enum TargetError {
    /// It has neither form.
    #[error("expected `script:line` or `script#label`")]
    Malformed,
    /// There is no such script.
    #[error("the game has no script or scene `{name}`{}", hint(.nearest))]
    NoScript { name: String, nearest: Option<String> },
    /// The script has no such label.
    #[error("the script has no label `{name}`{}", hint(.nearest))]
    NoLabel { name: String, nearest: Option<String> },
    /// The script has no statement on or after that line.
    #[error("the script's statements lie on lines 1 to {last}")]
    NoLine { last: u32 },
}

fn hint(nearest: &Option<String>) -> String {
    nearest.iter().map(|name| format!("; did you mean `{name}`?")).collect()
}

/// The address of `script:line`, `script#label`, or a script's top.
///
/// Any line of a message or a menu names all of it. A blank or a comment names what follows.
pub fn locate(program: &Program, target: &str) -> Result<usize, TargetError> {
    let script = |name: &str| {
        let found = program.script(name);
        let names = program.scripts().iter().map(|script| script.name.as_str());
        found.map(|index| &program.scripts()[index]).ok_or_else(|| TargetError::NoScript {
            name: name.into(),
            nearest: nearest(name, names).map(Into::into),
        })
    };
    if let Some((name, label)) =
        target.split_once('#').filter(|(name, _)| script(name).is_ok() || !target.contains(':'))
    {
        // Labels are stored as the engine reads them, and people copy them as they are written.
        let label: String =
            mitama_cp932::names::respell(label).chars().map(mitama_cp932::narrow).collect();
        let labels = &script(name)?.labels;
        let found = labels.iter().find(|(name, _)| *name == label).map(|&(_, address)| address);
        return found.ok_or_else(|| TargetError::NoLabel {
            nearest: nearest(&label, labels.iter().map(|(name, _)| name.as_str())).map(Into::into),
            name: label,
        });
    }
    let Some((name, line)) = target.rsplit_once(':') else { return Ok(script(target)?.ops.start) };
    let (ops, line) = (
        script(name)?.ops.clone(),
        line.trim().parse::<u32>().map_err(|_| TargetError::Malformed)?,
    );
    let sources = &program.sources()[ops.clone()];
    let index = sources.partition_point(|source| source.end_line < line);
    match sources.get(index) {
        Some(source) if line > 0 && (source.kind != SourceKind::Implicit || index == 0) => {
            Ok(ops.start + index)
        }
        _ => Err(TargetError::NoLine { last: sources.last().map_or(1, |source| source.end_line) }),
    }
}
