//! What an editor needs: a line's scene, and saving one entry among other people's.

use mitama_project::{Beat, Error, Format, Options, Project, Settings, Source, Work};
use std::path::Path;

const SCRIPT: &str = "\u{FEFF}□SLT\n「海」 a\n「山」 b\n□a\n波\n□LOD z\n□b\n□STS 峠\n澪「霧」\n";

fn game() -> Project {
    let files = Source::memory([("yr1_00.txt", SCRIPT), ("z.txt", "")]);
    Project::from_source(files, Options::default()).unwrap()
}

fn editor(folder: &Path) -> Project {
    let mut project = game();
    project.read_translation(&Source::folder(folder), Settings::default()).unwrap();
    project
}

fn work(text: Option<&str>, notes: &str) -> Work {
    let mut work = Work::default();
    (work.tl, work.notes) =
        (text.map(Into::into), Some(notes.into()).filter(|_| !notes.is_empty()));
    work
}

#[test]
fn a_scene_is_reached_through_the_choice_that_leads_to_it() {
    let project = game();
    let way = project.solve("yr1_00:9").unwrap().way;
    let scene = project.scene(&project.bookmark("yr1_00:9", way.as_ref()).unwrap()).unwrap();
    let Beat::Page { speaker, text, .. } = scene.beat else { panic!("{:?}", scene.beat) };
    assert_eq!((speaker.as_deref(), text.source.as_str()), (Some("澪"), "霧"));
    assert_eq!(scene.title.unwrap().source, "峠");
    assert_eq!(scene.route.len(), 1);
}

#[test]
fn two_editors_of_one_entry_are_joined_unless_they_change_the_same_part() {
    for format in [Format::Json, Format::Po, Format::Xlsx] {
        let folder = tempfile::tempdir().unwrap();
        let export = game().export(format, &[]).unwrap();
        export.write(folder.path()).unwrap();
        let id = game().entries().last().unwrap().id;
        let [mut first, mut second, mut third] = [(); 3].map(|()| editor(folder.path()));

        let base = Work::default();
        first.save_line(&id, &base, &work(Some("Fog"), "")).unwrap();
        let joined = second.save_line(&id, &base, &work(None, "or mist?")).unwrap();
        assert_eq!(joined, work(Some("Fog"), "or mist?"));
        let refused = third.save_line(&id, &base, &work(Some("Haze"), ""));
        assert!(matches!(refused, Err(Error::Conflict { theirs }) if *theirs == joined));
        assert_eq!(editor(folder.path()).line(&id).unwrap().work.tl.as_deref(), Some("Fog"));
    }
}
